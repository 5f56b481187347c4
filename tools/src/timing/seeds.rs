//! Plays a fight on several seeds at once.

use crate::io::failure::{Exit, Failure};
use fracas_sim::Options;

/// `take` gets the results in the order of the seeds. The error of a limit names its seed.
pub fn each<T: Send>(
    seeds: &[u64],
    options: Options,
    play: impl Fn(u64, Options) -> Result<T, Failure> + Sync,
    mut take: impl FnMut(T),
) -> Result<(), Failure> {
    // Whole fights share out better than the stages of one.
    for batch in seeds.chunks(options.threads) {
        let (mut options, play) = (options, &play);
        options.threads /= batch.len();
        std::thread::scope(|scope| {
            let start = |&seed| (seed, scope.spawn(move || play(seed, options)));
            for (seed, thread) in Vec::from_iter(batch.iter().map(start)) {
                match thread.join().unwrap_or_else(|it| std::panic::resume_unwind(it)) {
                    Ok(result) => take(result),
                    Err(failure) => {
                        let message = format!("seed {seed}: {}", failure.into_limit()?);
                        return Err(Failure::new(Exit::Limit, message));
                    }
                }
            }
            Ok(())
        })?;
    }
    Ok(())
}
