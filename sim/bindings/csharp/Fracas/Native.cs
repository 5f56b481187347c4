// The functions of fracas.h, in its order. A test of the C library fails if one is missing.

using System;
using System.Runtime.InteropServices;

namespace Fracas
{
    static class Native
    {
#if UNITY_IOS && !UNITY_EDITOR
        const string Library = "__Internal";
#else
        const string Library = "fracas";
#endif
        const CallingConvention Cdecl = CallingConvention.Cdecl;
        const UnmanagedType Utf8 = UnmanagedType.LPUTF8Str;

        internal static void Check(Status status)
        {
            if (status != Status.Ok) throw new FracasException(status, Marshal.PtrToStringUTF8(fracas_last_error()));
        }

        internal static T Checked<T>(Status status, T value)
        {
            Check(status);
            return value;
        }

        internal static int Count(Status status, nuint count) => checked((int)Checked(status, count));

        internal static nuint Room<T>(Span<T> buffer) => (nuint)buffer.Length;

        // An empty span may be null, which the library refuses.
        internal static ref T First<T>(Span<T> buffer) => ref buffer.IsEmpty ? ref Spare<T>.Value : ref buffer[0];

        static class Spare<T>
        {
            internal static T Value;
        }

        [DllImport(Library, CallingConvention = Cdecl)]
        static extern IntPtr fracas_last_error();

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_read_ids(
            SimulationHandle simulation, ref UnitId buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_read_kinds(
            SimulationHandle simulation, ref ushort buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_read_factions(
            SimulationHandle simulation, ref ushort buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_read_positions(
            SimulationHandle simulation, ref Vec2 buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_read_facings(
            SimulationHandle simulation, ref Vec2 buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_read_healths(
            SimulationHandle simulation, ref double buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_read_actions(
            SimulationHandle simulation, ref ushort buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_read_frames(
            SimulationHandle simulation, ref uint buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_overlap_circle(
            SimulationHandle simulation, Vec2 center, float radius, Among among, ref Hit buffer, nuint capacity,
            out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_overlap_rect(
            SimulationHandle simulation, Vec2 center, Vec2 size, float facing, Among among, ref Hit buffer,
            nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_overlap_sector(
            SimulationHandle simulation, Vec2 center, float radius, float angle, float facing, Among among,
            ref Hit buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_ray(
            SimulationHandle simulation, Vec2 from, Vec2 to, Among among, ref Hit buffer, nuint capacity,
            out nuint count, out float wall);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_nearest(
            SimulationHandle simulation, Vec2 point, float within, Among among, ref Hit buffer, nuint capacity,
            out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_spawn(
            SimulationHandle simulation, [MarshalAs(Utf8)] string kind, [MarshalAs(Utf8)] string faction, Vec2 position,
            float facing, out uint unit);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_despawn(SimulationHandle simulation, uint unit);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_place(SimulationHandle simulation, uint unit, Vec2 position);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_walk(SimulationHandle simulation, uint unit, Vec2 way);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_stop(SimulationHandle simulation, uint unit);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_go_to(
            SimulationHandle simulation, uint unit, Vec2 point, float within);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_face(SimulationHandle simulation, uint unit, float facing);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_aim(SimulationHandle simulation, uint unit, Vec2 point);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_clear_aim(SimulationHandle simulation, uint unit);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_target(SimulationHandle simulation, uint unit, uint target);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_action(
            SimulationHandle simulation, uint unit, [MarshalAs(Utf8)] string action);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_hold(
            SimulationHandle simulation, uint unit, [MarshalAs(Utf8)] string key);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_order_release(
            SimulationHandle simulation, uint unit, [MarshalAs(Utf8)] string key);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_apply(
            SimulationHandle simulation, [MarshalAs(Utf8)] string effects, uint source, uint target, double amount);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_set_attribute(
            SimulationHandle simulation, uint unit, [MarshalAs(Utf8)] string attribute, double value);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_equip(
            SimulationHandle simulation, uint unit, [MarshalAs(Utf8)] string item);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_unequip(
            SimulationHandle simulation, uint unit, [MarshalAs(Utf8)] string item);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_keep_events(SimulationHandle simulation, EventKind kinds);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_read_events(
            SimulationHandle simulation, ref FightEvent buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_tick(SimulationHandle simulation, out uint tick);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_hash(SimulationHandle simulation, out ulong hash);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_alive(SimulationHandle simulation, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_id_of(
            SimulationHandle simulation, [MarshalAs(Utf8)] string name, out uint unit);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_unit(SimulationHandle simulation, uint unit, out UnitState state);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_attribute(
            SimulationHandle simulation, uint unit, [MarshalAs(Utf8)] string attribute, out double value);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_stacks(
            SimulationHandle simulation, uint unit, [MarshalAs(Utf8)] string buff, out uint stacks);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_pool(
            SimulationHandle simulation, uint unit, [MarshalAs(Utf8)] string pool, out double amount);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_has_destination(SimulationHandle simulation, uint unit, out byte answer);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_kind_name(SimulationHandle simulation, ushort kind, out IntPtr name);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_faction_name(SimulationHandle simulation, ushort faction, out IntPtr name);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_action_name(SimulationHandle simulation, ushort action, out IntPtr name);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_scenario_from_toml(
            [MarshalAs(Utf8)] string text, out ScenarioHandle created);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_scenario_load([MarshalAs(Utf8)] string path, out ScenarioHandle created);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_scenario_with(
            ScenarioHandle scenario, [MarshalAs(Utf8)] string set, out ScenarioHandle created);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_scenario_tick_rate(ScenarioHandle scenario, out uint rate);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_scenario_free(IntPtr scenario);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_simulation_new(
            ScenarioHandle scenario, uint threads, out SimulationHandle created);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_simulation_free(IntPtr simulation);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_step(SimulationHandle simulation);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_retune(SimulationHandle simulation, ScenarioHandle scenario);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_checkpoint_new(SimulationHandle simulation, out CheckpointHandle created);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_checkpoint_into(SimulationHandle simulation, CheckpointHandle checkpoint);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_roll_back(SimulationHandle simulation, CheckpointHandle checkpoint);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_checkpoint_free(IntPtr checkpoint);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_snapshot(SimulationHandle simulation, out FileHandle created);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_restore(SimulationHandle simulation, byte[] bytes, nuint length);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_start_recording(SimulationHandle simulation);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_recording(SimulationHandle simulation, out FileHandle created);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_stop_recording(SimulationHandle simulation);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_file_read(
            FileHandle file, ref byte buffer, nuint capacity, out nuint count);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_file_length(FileHandle file, out nuint length);

        [DllImport(Library, CallingConvention = Cdecl)]
        internal static extern Status fracas_file_free(IntPtr file);
    }
}
