//! Checkpoints, snapshots and recordings.

use crate::pointers::{Array, FracasBytes};
use crate::scenario::hand_over;
use crate::simulation::{FracasSimulation, change, intact};
use crate::status::{Failure, FracasStatus, guard, required};
use fracas_sim::{Checkpoint, Snapshot};

/// A copy of a state, in memory.
pub struct FracasCheckpoint(Checkpoint);

/// The bytes of a snapshot or a recording.
pub struct FracasFile(Vec<u8>);

/// Copies the state, with the commands that wait.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_checkpoint_new(
    simulation: Option<&FracasSimulation>,
    created: Option<&mut *mut FracasCheckpoint>,
) -> FracasStatus {
    hand_over(created, || Ok(FracasCheckpoint(intact(simulation)?.checkpoint())))
}

/// The same, in the memory of an earlier checkpoint.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_checkpoint_into(
    simulation: Option<&FracasSimulation>,
    checkpoint: Option<&mut FracasCheckpoint>,
) -> FracasStatus {
    guard(|| {
        intact(simulation)?.checkpoint_into(&mut required(checkpoint, "checkpoint")?.0);
        Ok(())
    })
}

/// Takes the state of a checkpoint of the same scenario.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_roll_back(
    simulation: Option<&mut FracasSimulation>,
    checkpoint: Option<&FracasCheckpoint>,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.roll_back(&required(checkpoint, "checkpoint")?.0)?))
}

/// Frees it.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_checkpoint_free(
    checkpoint: Option<Box<FracasCheckpoint>>,
) -> FracasStatus {
    guard(|| required(checkpoint, "checkpoint").map(drop))
}

/// Makes a file of the state, for `fracas_restore` or `fracas run --resume`.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_snapshot(
    simulation: Option<&FracasSimulation>,
    created: Option<&mut *mut FracasFile>,
) -> FracasStatus {
    hand_over(created, || Ok(FracasFile(intact(simulation)?.snapshot()?.into_bytes())))
}

/// Takes the state of a snapshot of the same scenario.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_restore(
    simulation: Option<&mut FracasSimulation>,
    bytes: FracasBytes,
    length: usize,
) -> FracasStatus {
    change(simulation, |it| {
        Ok(it.inner.restore(&Snapshot::from_bytes(bytes.get(length)?.to_vec())?)?)
    })
}

/// From now on it records all that it is given. Each step then takes a few times as long.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_start_recording(
    simulation: Option<&mut FracasSimulation>,
) -> FracasStatus {
    change(simulation, |it| Ok(it.inner.start_recording()?))
}

/// Makes a file of the ticks recorded so far, for `fracas replay`.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_recording(
    simulation: Option<&FracasSimulation>,
    created: Option<&mut *mut FracasFile>,
) -> FracasStatus {
    hand_over(created, || {
        Ok(FracasFile(intact(simulation)?.recording().ok_or_else(not_recording)?.to_bytes()))
    })
}

/// Ends the recording, and forgets it.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_stop_recording(simulation: Option<&mut FracasSimulation>) -> FracasStatus {
    change(simulation, |it| it.inner.stop_recording().map(drop).ok_or_else(not_recording))
}

/// Reads all of a file's bytes.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_file_read(
    file: Option<&FracasFile>,
    mut buffer: Array<u8>,
    capacity: usize,
    count: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        let bytes = &required(file, "file")?.0;
        buffer.room(capacity, bytes.len(), count).map(|room| room.copy_from_slice(bytes))
    })
}

/// Gives how many those are.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_file_length(
    file: Option<&FracasFile>,
    length: Option<&mut usize>,
) -> FracasStatus {
    guard(|| {
        *required(length, "length")? = required(file, "file")?.0.len();
        Ok(())
    })
}

/// Frees it.
#[unsafe(no_mangle)]
pub extern "C" fn fracas_file_free(file: Option<Box<FracasFile>>) -> FracasStatus {
    guard(|| required(file, "file").map(drop))
}

fn not_recording() -> Failure {
    Failure::new(FracasStatus::NotRecording, "the simulation is not recording")
}
