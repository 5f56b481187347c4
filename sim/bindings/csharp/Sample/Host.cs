// The scripted host of sim/examples/host.rs, in C#.
//
//     dotnet run -- SCENARIO RECORDING

using System;
using System.IO;
using System.Linq;
using Fracas;

static class Host
{
    const int Ticks = 300;
    static readonly Among Monsters = Among.Faction("monsters");

    static int Main(string[] arguments)
    {
        if (arguments.Length != 2)
        {
            Console.Error.WriteLine("usage: Sample SCENARIO RECORDING");
            return 1;
        }
        using var scenario = Scenario.Load(arguments[0]);
        using var fight = new Simulation(scenario);
        fight.KeepEvents(EventKind.Death);
        fight.StartRecording();

        var hero = fight.Spawn("knight", "heroes", new Vec2(2, 3));
        fight.Equip(hero, "sword");
        fight.SetAttribute(hero, "max_health", 2000);
        var events = Array.Empty<FightEvent>();
        var deaths = 0;
        for (var tick = 0; tick < Ticks; tick++)
        {
            Command(fight, scenario, hero);
            fight.Step();
            deaths += fight.ReadEvents(ref events);
        }

        var healths = new double[fight.Alive];
        var alive = fight.ReadHealths(healths);
        var wounded = healths.Count(health => health < 60);
        Console.WriteLine($"hash {fight.Hash():x16}, {deaths} dead, {alive} alive, {wounded} wounded");
        File.WriteAllBytes(arguments[1], fight.Recording());
        return 0;
    }

    // Stands for the game's own logic.
    static void Command(Simulation fight, Scenario scenario, UnitId hero)
    {
        Span<Hit> hits = stackalloc Hit[64];
        var tick = fight.Tick;
        if (tick % 20 == 0)
        {
            var goblin = fight.Spawn("goblin", "monsters", new Vec2(22, 1 + tick / 20 % 5 * 2), 180);
            fight.Target(goblin, hero);
        }
        if (tick % 10 == 9 && fight.Nearest(fight.Unit(hero).Position, 3, Among.EnemiesOf(hero), hits[..1]) > 0)
        {
            fight.Aim(hero, fight.Unit(hits[0].Unit).Position);
            fight.Request(hero, "slash");
        }
        if (tick % 50 == 25)
        {
            var found = fight.OverlapCircle(new Vec2(18, 6), 4, Monsters, hits);
            foreach (var hit in hits[..found]) fight.Apply("trap", hero, hit.Unit, 15);
        }
        switch (tick)
        {
            case 5:
                fight.GoTo(hero, new Vec2(14, 5), 0.5f);
                break;
            case 121:
                var met = fight.Ray(new Vec2(23, 3), new Vec2(1, 3), Monsters, hits, out _);
                fight.Despawn(met > 0 ? hits[0].Unit : UnitId.Nobody);
                break;
            case 150:
                using (var tuned = scenario.With("attacks.slash.on_hit.0.damage=14")) fight.Retune(tuned);
                break;
            case 240:
                fight.Place(hero, new Vec2(4, 9));
                fight.Walk(hero, new Vec2(1, 0));
                break;
            case 270:
                fight.Stop(hero);
                break;
        }
    }
}
