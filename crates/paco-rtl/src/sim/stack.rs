//! Room for the recursion of flattening and compiling.

use super::Error;

/// Runs `job`, which recurses along paths of logic at most `depth` nodes long, on a stack that
/// is deep enough. Only the part that is used costs memory.
pub(super) fn with_stack<T: Send>(
    depth: usize,
    job: impl FnOnce() -> T + Send,
) -> Result<T, Error> {
    const BYTES_PER_NODE: usize = 8 << 10;
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size((depth + 512) * BYTES_PER_NODE);
        let thread = thread.spawn_scoped(scope, job);
        let ended = thread.map_err(|e| Error::Compile(e.to_string()))?.join();
        Ok(ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
