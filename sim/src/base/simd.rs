//! Compiling a kernel for several kinds of CPU, and choosing among them as it runs.

/// As `fearless_simd::dispatch!`, without the copy for SSE4.2. Each copy lengthens the build, and
/// the few CPUs that have SSE4.2 but not AVX2 can run the baseline's.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
macro_rules! dispatch {
    (@with $token:ident, $simd:pat => $kernel:expr) => {{
        let $simd = $token;
        fearless_simd::Simd::vectorize($token, #[inline(always)] || $kernel)
    }};
    ($level:expr, $simd:pat => $kernel:expr) => {{
        let level: fearless_simd::Level = $level;
        if let Some(token) = level.as_avx512() {
            $crate::base::simd::dispatch!(@with token, $simd => $kernel)
        } else if let Some(token) = level.as_avx2() {
            $crate::base::simd::dispatch!(@with token, $simd => $kernel)
        } else {
            let token = level.as_sse2().expect("SSE2 is the baseline");
            $crate::base::simd::dispatch!(@with token, $simd => $kernel)
        }
    }};
}

#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
pub(crate) use dispatch;
#[cfg(not(all(target_arch = "x86_64", target_feature = "sse2")))]
pub(crate) use fearless_simd::dispatch;
