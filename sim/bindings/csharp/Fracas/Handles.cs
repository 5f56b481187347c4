// A SafeHandle frees what it owns exactly once, and never while a call is using it.

using System;
using System.Runtime.InteropServices;

namespace Fracas
{
    abstract class Handle : SafeHandle
    {
        protected Handle() : base(IntPtr.Zero, true) { }

        public override bool IsInvalid => handle == IntPtr.Zero;
    }

    sealed class ScenarioHandle : Handle
    {
        protected override bool ReleaseHandle() => Native.fracas_scenario_free(handle) == Status.Ok;
    }

    sealed class SimulationHandle : Handle
    {
        protected override bool ReleaseHandle() => Native.fracas_simulation_free(handle) == Status.Ok;
    }

    sealed class CheckpointHandle : Handle
    {
        protected override bool ReleaseHandle() => Native.fracas_checkpoint_free(handle) == Status.Ok;
    }

    sealed class FileHandle : Handle
    {
        protected override bool ReleaseHandle() => Native.fracas_file_free(handle) == Status.Ok;
    }
}
