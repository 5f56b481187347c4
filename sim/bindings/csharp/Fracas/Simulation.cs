using System;
using static Fracas.Native;

namespace Fracas
{
    /// <summary>A copy of a state, in memory.</summary>
    public sealed class Checkpoint : IDisposable
    {
        internal readonly CheckpointHandle Handle;

        internal Checkpoint(CheckpointHandle handle) => Handle = handle;

        public void Dispose() => Handle.Dispose();
    }

    /// <summary>
    /// A scenario being played, for one thread at a time. Each member calls its namesake in fracas.h,
    /// and throws a FracasException where that gives an error.
    /// </summary>
    public sealed partial class Simulation : IDisposable
    {
        readonly SimulationHandle handle;

        public Simulation(Scenario scenario, uint threads = 1) =>
            Check(fracas_simulation_new(scenario.Handle, threads, out handle));

        public void Dispose() => handle.Dispose();

        /// <summary>Plays one tick, which takes the commands given since the last.</summary>
        public void Step() => Check(fracas_step(handle));

        /// <summary>Goes on under a changed scenario, and keeps the state.</summary>
        public void Retune(Scenario scenario) => Check(fracas_retune(handle, scenario.Handle));

        public Checkpoint Checkpoint() =>
            new Checkpoint(Checked(fracas_checkpoint_new(handle, out var made), made));

        public void CheckpointInto(Checkpoint earlier) => Check(fracas_checkpoint_into(handle, earlier.Handle));
        public void RollBack(Checkpoint checkpoint) => Check(fracas_roll_back(handle, checkpoint.Handle));

        public byte[] Snapshot() => Bytes(Checked(fracas_snapshot(handle, out var file), file));

        public void Restore(byte[] snapshot) =>
            Check(fracas_restore(handle, snapshot, (nuint)(snapshot?.Length ?? 0)));

        public void StartRecording() => Check(fracas_start_recording(handle));
        public void StopRecording() => Check(fracas_stop_recording(handle));

        /// <summary>The ticks recorded so far, as a file for `fracas replay`.</summary>
        public byte[] Recording() => Bytes(Checked(fracas_recording(handle, out var file), file));

        static byte[] Bytes(FileHandle file)
        {
            using (file)
            {
                var bytes = new byte[Count(fracas_file_length(file, out var length), length)];
                Check(fracas_file_read(file, ref bytes[0], length, out _));
                return bytes;
            }
        }
    }
}
