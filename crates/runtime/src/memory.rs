//! Gives freed memory back to the system.

/// glibc keeps what each thread has freed, so a server would stay as large as its largest sheets made it.
pub(crate) fn release() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        #[allow(unsafe_code, reason = "the standard library has no such call")]
        unsafe extern "C" {
            safe fn malloc_trim(kept: usize) -> std::ffi::c_int;
        }
        malloc_trim(0);
    }
}
