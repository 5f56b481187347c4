// What the sample does not reach: the structs' layouts, errors, and stored states.

using System;
using Fracas;

static class Tests
{
    static void Same<T>(T got, T expected)
    {
        if (!Equals(got, expected)) throw new Exception($"got {got}, expected {expected}");
    }

    static void Refused(Status status, Action call)
    {
        try { call(); }
        catch (FracasException error) when (error.Status == status && error.Message != "") { return; }
        throw new Exception($"expected {status}");
    }

    static void Main()
    {
        using var scenario = Scenario.FromToml(@"
            format = 2
            units.ogre.attributes.max_health = 50
            host = { factions = ['red', 'blue'], effects.burn = [{ damage = 'event', type = 'fire' }] }");
        using var fight = new Simulation(scenario, threads: 2);
        fight.KeepEvents(EventKind.Damage);
        var red = fight.Spawn("ogre", "red", new Vec2(1, 2));
        var blue = fight.Spawn("ogre", "blue", new Vec2(4, 6));
        fight.Apply("burn", red, blue, 7);
        fight.Step();

        var unit = fight.Unit(blue);
        Same((unit.Id, unit.Health, unit.MaxHealth, unit.Position.Y, unit.Facing.X), (blue, 43.0, 50.0, 6f, 1f));
        Same((fight.KindName(unit.Kind), fight.FactionName(unit.Faction)), ("ogre", "blue"));
        FightEvent[] events = null;
        Same(fight.ReadEvents(ref events), 1);
        var blow = events[0];
        Same((blow.Kind, blow.Source, blow.Target, blow.Amount), (EventKind.Damage, red, blue, 7.0));
        Same((fight.NameOf(blow), fight.DetailOf(blow)), ("burn", "fire"));
        var (ids, positions, hits) = (new UnitId[2], new Vec2[2], new Hit[2]);
        Same((fight.ReadIds(ids), fight.ReadPositions(positions)), (2, 2));
        Same(positions[Array.IndexOf(ids, blue)].X, 4f);
        Same(fight.OverlapRect(new Vec2(1, 2), new Vec2(20, 20), 0, Among.EnemiesOf(red), hits), 1);
        Same((hits[0].Unit, hits[0].Distance), (blue, 5f));

        var (hash, snapshot) = (fight.Hash(), fight.Snapshot());
        Refused(Status.UnknownName, () => fight.Spawn("elf", "red", default));
        Refused(Status.Null, () => fight.Equip(red, null));
        Refused(Status.BadArgument, () => fight.Place(red, new Vec2(float.NaN, 0)));
        Refused(Status.NoSuchUnit, () => fight.Despawn(new UnitId(9)));
        Refused(Status.ShortBuffer, () => fight.ReadHealths(default));
        Refused(Status.BadState, () => fight.Restore(new byte[3]));
        Refused(Status.NotRecording, () => fight.Recording());
        Refused(Status.BadScenario, () => Scenario.FromToml("format = 9"));
        Same(fight.Hash(), hash);

        using var checkpoint = fight.Checkpoint();
        fight.Despawn(red);
        fight.Step();
        Same(fight.TryUnit(red, out _), false);
        fight.RollBack(checkpoint);
        Same(fight.Hash(), hash);
        fight.Step();
        fight.Restore(snapshot);
        Same(fight.Hash(), hash);
    }
}
