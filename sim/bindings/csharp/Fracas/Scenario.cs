using System;
using static Fracas.Native;

namespace Fracas
{
    /// <summary>A scenario that is loaded and checked. Its simulations outlive it.</summary>
    public sealed class Scenario : IDisposable
    {
        internal readonly ScenarioHandle Handle;

        Scenario(ScenarioHandle handle) => Handle = handle;

        /// <summary>Loads one text that includes nothing.</summary>
        public static Scenario FromToml(string text) =>
            new Scenario(Checked(fracas_scenario_from_toml(text, out var made), made));

        /// <summary>Loads a file, and all that it includes.</summary>
        public static Scenario Load(string path) =>
            new Scenario(Checked(fracas_scenario_load(path, out var made), made));

        /// <summary>Makes a copy with one value changed, as by "units.ogre.radius=2".</summary>
        public Scenario With(string set) =>
            new Scenario(Checked(fracas_scenario_with(Handle, set, out var made), made));

        /// <summary>Ticks in a second.</summary>
        public uint TickRate => Checked(fracas_scenario_tick_rate(Handle, out var rate), rate);

        public void Dispose() => Handle.Dispose();
    }
}
