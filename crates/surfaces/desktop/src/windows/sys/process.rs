//! Other processes, and their program files.

use super::from_wide;
use std::ffi::c_void;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::{io, ptr, slice};
use windows::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, HANDLE_FLAGS, SetHandleInformation};
use windows::Win32::Security::*;
use windows::Win32::Storage::FileSystem::{GetFileVersionInfoSizeW, GetFileVersionInfoW, VerQueryValueW};
use windows::Win32::System::Diagnostics::Debug::{ReadProcessMemory, WriteProcessMemory};
use windows::Win32::System::Memory::*;
use windows::Win32::System::Threading::*;
use windows::core::{BOOL, HSTRING, Owned, PWSTR};

fn open(process: u32, rights: PROCESS_ACCESS_RIGHTS) -> Option<Owned<HANDLE>> {
    // SAFETY: the handle is new, so it is ours to close.
    unsafe {
        OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION | rights, false, process).map(|it| Owned::new(it))
    }
    .ok()
}

pub fn file_of(process: u32) -> Option<PathBuf> {
    let process = open(process, PROCESS_ACCESS_RIGHTS(0))?;
    let mut path = vec![0; 1 << 15];
    let mut size = path.len() as u32;
    // SAFETY: it is told the buffer's size.
    unsafe { QueryFullProcessImageNameW(*process, PROCESS_NAME_WIN32, PWSTR(path.as_mut_ptr()), &mut size) }
        .ok()?;
    Some(from_wide(&path).into())
}

/// Its integrity level. `None` if we may not ask.
pub fn rights_of(process: u32) -> Option<u32> {
    let process = open(process, PROCESS_ACCESS_RIGHTS(0))?;
    let (mut token, mut label, mut size) = (Owned::<HANDLE>::default(), [0usize; 32], 0);
    // SAFETY: the buffer is aligned for a label, and has room for it and the longest id that it points to.
    unsafe {
        OpenProcessToken(*process, TOKEN_QUERY, &mut *token).ok()?;
        let (room, label) = (size_of_val(&label) as u32, label.as_mut_ptr());
        GetTokenInformation(*token, TokenIntegrityLevel, Some(label.cast()), room, &mut size).ok()?;
        let id = (*label.cast::<TOKEN_MANDATORY_LABEL>()).Label.Sid;
        Some(*GetSidSubAuthority(id, (*GetSidSubAuthorityCount(id)).checked_sub(1)?.into()))
    }
}

/// The description and the product's name in a file's version resource.
pub fn product_names(file: &Path) -> Vec<String> {
    let file = HSTRING::from(file);
    // SAFETY: the block has the size that was asked for.
    let block = unsafe {
        let size = GetFileVersionInfoSizeW(&file, None);
        let mut block = vec![0u16; size as usize];
        if size == 0 || GetFileVersionInfoW(&file, None, size, block.as_mut_ptr().cast()).is_err() {
            return Vec::new();
        }
        block
    };
    let value = |name: &str| {
        let (mut start, mut length) = (ptr::null_mut(), 0);
        // SAFETY: it only finds a place in the block, which is then read as a checked slice.
        unsafe { VerQueryValueW(block.as_ptr().cast(), &HSTRING::from(name), &mut start, &mut length) }
            .ok()
            .ok()?;
        block.get(start.addr().checked_sub(block.as_ptr().addr())? / 2..)?.get(..length as usize)
    };
    let declared = value(r"\VarFileInfo\Translation").and_then(<[u16]>::first_chunk).copied();
    // Many files declare one language and use American English.
    let languages = [declared, Some([0x409, 1200]), Some([0x409, 1252])];
    let text = |name: &&str| {
        let mut known = languages.iter().flatten();
        known.find_map(|[language, page]| value(&format!(r"\StringFileInfo\{language:04x}{page:04x}\{name}")))
    };
    ["FileDescription", "ProductName"].iter().filter_map(text).map(from_wide).collect()
}

/// An app that outlives us would otherwise keep our caller's pipes open.
pub fn keep_own_streams() {
    for stream in [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()] {
        // SAFETY: only a flag of the handle changes.
        _ = unsafe { SetHandleInformation(HANDLE(stream), HANDLE_FLAG_INHERIT.0, HANDLE_FLAGS(0)) };
    }
}

/// A page in an app's own memory. Its lists, trees and tabs answer only there.
pub struct Page {
    process: Owned<HANDLE>,
    start: *mut c_void,
}

impl Page {
    const SIZE: usize = 4096;
    /// The first part is for a question, and the rest for the text that answers it.
    const TEXT: usize = 512;
    pub const TEXT_ROOM: i32 = (Self::SIZE - Self::TEXT) as i32 / 2;

    /// `None` if we may not, or if the app's pointers have another size than ours.
    pub fn new(process: u32) -> Option<Self> {
        let process = open(process, PROCESS_VM_OPERATION | PROCESS_VM_READ | PROCESS_VM_WRITE)?;
        let (mut theirs, mut ours) = (BOOL(0), BOOL(0));
        // SAFETY: the memory is new, and in another process.
        let start = unsafe {
            IsWow64Process(*process, &mut theirs).and(IsWow64Process(GetCurrentProcess(), &mut ours)).ok()?;
            (theirs == ours)
                .then(|| VirtualAllocEx(*process, None, Self::SIZE, MEM_COMMIT, PAGE_READWRITE))?
        };
        (!start.is_null()).then_some(Self { process, start })
    }

    pub fn text_address(&self) -> PWSTR {
        PWSTR(self.start.wrapping_byte_add(Self::TEXT).cast())
    }

    /// Clears the last answer, and gives the question's address.
    pub fn put<T: Copy>(&self, question: &T) -> Option<isize> {
        const { assert!(size_of::<T>() <= Self::TEXT) };
        // SAFETY: both writes are within the page.
        unsafe {
            WriteProcessMemory(*self.process, self.text_address().0.cast(), [0u16].as_ptr().cast(), 2, None)
                .ok()?;
            WriteProcessMemory(
                *self.process,
                self.start,
                ptr::from_ref(question).cast(),
                size_of::<T>(),
                None,
            )
            .ok()?;
        }
        Some(self.start as isize)
    }

    /// The question as the app has filled it in.
    pub fn numbers<const N: usize>(&self) -> [i32; N] {
        let mut numbers = [0; N];
        self.read(self.start, &mut numbers);
        numbers
    }

    pub fn text(&self) -> String {
        let mut pairs = [0; Self::TEXT_ROOM as usize / 2];
        self.read(self.text_address().0.cast(), &mut pairs);
        // SAFETY: the same bytes, as a smaller kind of number.
        from_wide(unsafe { slice::from_raw_parts(pairs.as_ptr().cast(), pairs.len() * 2) })
    }

    fn read(&self, address: *const c_void, into: &mut [i32]) {
        // SAFETY: it is told the buffer's size, and any bytes make a number.
        _ = unsafe {
            ReadProcessMemory(*self.process, address, into.as_mut_ptr().cast(), size_of_val(into), None)
        };
    }

    /// Not on drop: after a timeout the page must stay, since the app may yet write its answer there.
    pub fn free(self) {
        // SAFETY: we made it, and each message that named it has been answered.
        _ = unsafe { VirtualFreeEx(*self.process, self.start, 0, MEM_RELEASE) };
    }
}
