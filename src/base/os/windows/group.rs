//! Making sure that a program and its descendants end, even if evoply is killed outright.
//!
//! Each program runs in a job object, which Windows ends when evoply's handle to it closes.

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::time::Duration;

use windows_sys::Win32::Foundation::{HANDLE, NTSTATUS};
use windows_sys::Win32::System::Diagnostics::Debug::{
    GetErrorMode, SEM_FAILCRITICALERRORS, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectBasicAccountingInformation,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED};

use crate::base::os::Signal;

// `Child` gives no handle to its thread, and finding one means listing every thread of the system.
#[link(name = "ntdll")]
unsafe extern "system" {
    fn NtResumeProcess(process: HANDLE) -> NTSTATUS;
}

/// One program's job. Dropping it kills the program and its descendants.
pub struct ProcessGroup(OwnedHandle);

impl ProcessGroup {
    /// Starts a program, which dies at once should evoply die.
    pub fn spawn(command: &mut Command, _: Signal, _: Duration) -> io::Result<(Child, Self)> {
        let job = Self::new()?;
        // A missing DLL would else bring up a dialog, and wait for a click.
        // SAFETY: neither call takes a pointer.
        unsafe { SetErrorMode(GetErrorMode() | SEM_FAILCRITICALERRORS) };
        // Suspended, so that it starts nothing outside the job. A new group does not hear Ctrl-C.
        let mut child =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open.
        let runs = unsafe {
            AssignProcessToJobObject(job.0.as_raw_handle(), child.as_raw_handle()) != 0
                && NtResumeProcess(child.as_raw_handle()) >= 0
        };
        if !runs {
            let cause = io::Error::last_os_error();
            return child.kill().and(Err(cause));
        }
        Ok((child, job))
    }

    fn new() -> io::Result<Self> {
        // SAFETY: null asks for no name and no inheritance, and the result is a new handle or null.
        let job = unsafe {
            HandleOrNull::from_raw_handle(CreateJobObjectW(std::ptr::null(), std::ptr::null()))
        };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        // The second keeps a crashed program from waiting in a dialog.
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (kind, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: `limits` is of that kind and size.
        match unsafe {
            SetInformationJobObject(job.as_raw_handle(), kind, (&raw const limits).cast(), size)
        } {
            0 => Err(io::Error::last_os_error()),
            _ => Ok(Self(job)),
        }
    }

    /// The CPU time that the program and its descendants have used.
    pub fn cpu_time(&self, _program: &Child) -> Duration {
        let mut account = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        let (kind, size) = (JobObjectBasicAccountingInformation, size_of_val(&account) as u32);
        let (job, written) = (self.0.as_raw_handle(), std::ptr::null_mut());
        // SAFETY: `account` is of that kind and size, and the length that is written is optional.
        unsafe { QueryInformationJobObject(job, kind, (&raw mut account).cast(), size, written) };
        Duration::from_nanos(100 * (account.TotalUserTime + account.TotalKernelTime) as u64)
    }

    pub fn terminate(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }

    pub fn terminate_only(&self, _program: &Child) {
        self.terminate();
    }

    /// No descendant can leave a job, so there is nobody to hunt down.
    pub fn sweep(&mut self) {}
}
