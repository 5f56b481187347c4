// Each member that takes a span fills its start, and returns how many elements that took.

using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using static Fracas.Native;

namespace Fracas
{
    public sealed partial class Simulation
    {
        readonly Dictionary<IntPtr, string> texts = new Dictionary<IntPtr, string>();

        public uint Tick => Checked(fracas_tick(handle, out var tick), tick);

        /// <summary>How many units are alive, which is the length of each column.</summary>
        public int Alive => Count(fracas_alive(handle, out var count), count);

        public ulong Hash() => Checked(fracas_hash(handle, out var hash), hash);
        public UnitId IdOf(string name) => new UnitId(Checked(fracas_id_of(handle, name, out var id), id));
        public UnitState Unit(UnitId unit) => Checked(fracas_unit(handle, unit.Value, out var state), state);

        /// <summary>False if the unit is not alive.</summary>
        public bool TryUnit(UnitId unit, out UnitState state)
        {
            var status = fracas_unit(handle, unit.Value, out state);
            return status != Status.NoSuchUnit && Checked(status, true);
        }

        public double Attribute(UnitId unit, string name) =>
            Checked(fracas_attribute(handle, unit.Value, name, out var value), value);

        public uint Stacks(UnitId unit, string buff) =>
            Checked(fracas_stacks(handle, unit.Value, buff, out var stacks), stacks);

        public double Pool(UnitId unit, string name) =>
            Checked(fracas_pool(handle, unit.Value, name, out var amount), amount);

        public bool HasDestination(UnitId unit) =>
            Checked(fracas_has_destination(handle, unit.Value, out var answer), answer) != 0;

        public string KindName(ushort kind) => Text(Checked(fracas_kind_name(handle, kind, out var it), it));
        public string FactionName(ushort faction) => Text(Checked(fracas_faction_name(handle, faction, out var it), it));
        public string ActionName(ushort action) => Text(Checked(fracas_action_name(handle, action, out var it), it));

        // All columns have one order, which changes with each step.
        public int ReadIds(Span<UnitId> to) => Count(fracas_read_ids(handle, ref First(to), Room(to), out var n), n);
        public int ReadKinds(Span<ushort> to) => Count(fracas_read_kinds(handle, ref First(to), Room(to), out var n), n);
        public int ReadFactions(Span<ushort> to) => Count(fracas_read_factions(handle, ref First(to), Room(to), out var n), n);
        public int ReadPositions(Span<Vec2> to) => Count(fracas_read_positions(handle, ref First(to), Room(to), out var n), n);
        public int ReadFacings(Span<Vec2> to) => Count(fracas_read_facings(handle, ref First(to), Room(to), out var n), n);
        public int ReadHealths(Span<double> to) => Count(fracas_read_healths(handle, ref First(to), Room(to), out var n), n);
        public int ReadActions(Span<ushort> to) => Count(fracas_read_actions(handle, ref First(to), Room(to), out var n), n);
        public int ReadFrames(Span<uint> to) => Count(fracas_read_frames(handle, ref First(to), Room(to), out var n), n);

        public int OverlapCircle(Vec2 center, float radius, Among among, Span<Hit> to) =>
            Count(fracas_overlap_circle(handle, center, radius, among, ref First(to), Room(to), out var n), n);

        public int OverlapRect(Vec2 center, Vec2 size, float facing, Among among, Span<Hit> to) =>
            Count(fracas_overlap_rect(handle, center, size, facing, among, ref First(to), Room(to), out var n), n);

        public int OverlapSector(Vec2 center, float radius, float angle, float facing, Among among, Span<Hit> to) =>
            Count(fracas_overlap_sector(handle, center, radius, angle, facing, among, ref First(to), Room(to), out var n), n);

        /// <summary>`wall` is how far off the first wall is, or -1.</summary>
        public int Ray(Vec2 start, Vec2 end, Among among, Span<Hit> to, out float wall) =>
            Count(fracas_ray(handle, start, end, among, ref First(to), Room(to), out var n, out wall), n);

        /// <summary>Finds as many as the span holds.</summary>
        public int Nearest(Vec2 point, float within, Among among, Span<Hit> to) =>
            Count(fracas_nearest(handle, point, within, among, ref First(to), Room(to), out var n), n);

        /// <summary>At first it keeps none.</summary>
        public void KeepEvents(EventKind kinds) => Check(fracas_keep_events(handle, kinds));

        /// <summary>Reads the last tick's events. It replaces an array that is too short.</summary>
        public int ReadEvents(ref FightEvent[] to)
        {
            var status = fracas_read_events(handle, ref First<FightEvent>(to), Room<FightEvent>(to), out var n);
            if (status != Status.ShortBuffer) return Count(status, n);
            to = new FightEvent[2 * n];
            return ReadEvents(ref to);
        }

        /// <summary>The event must be this simulation's.</summary>
        public string NameOf(in FightEvent happened) => Text(happened.Name);
        public string DetailOf(in FightEvent happened) => Text(happened.Detail);

        // The library never changes or moves a text, so its address can stand for it.
        string Text(IntPtr text)
        {
            if (handle.IsClosed) throw new ObjectDisposedException(nameof(Simulation));
            if (!texts.TryGetValue(text, out var known)) texts[text] = known = Marshal.PtrToStringUTF8(text);
            GC.KeepAlive(handle);
            return known;
        }
    }
}
