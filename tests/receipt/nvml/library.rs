//! A stand-in for NVIDIA's management library that reports one device. The test beside it compiles it.

use std::ffi::{CStr, c_char};

const SUCCESS: u32 = 0;

unsafe fn answer(text: &CStr, buffer: *mut c_char) -> u32 {
    unsafe { buffer.copy_from(text.as_ptr(), text.count_bytes() + 1) };
    SUCCESS
}

#[unsafe(export_name = "nvmlInit_v2")]
extern "C" fn start() -> u32 {
    SUCCESS
}

#[unsafe(export_name = "nvmlShutdown")]
extern "C" fn stop() -> u32 {
    SUCCESS
}

#[unsafe(export_name = "nvmlDeviceGetCount_v2")]
extern "C" fn device_count(count: &mut u32) -> u32 {
    *count = 1;
    SUCCESS
}

#[unsafe(export_name = "nvmlDeviceGetHandleByIndex_v2")]
extern "C" fn device(_index: u32, handle: &mut usize) -> u32 {
    *handle = 1;
    SUCCESS
}

#[unsafe(export_name = "nvmlDeviceGetName")]
unsafe extern "C" fn device_name(_handle: usize, buffer: *mut c_char, _length: u32) -> u32 {
    unsafe { answer(c"Example GPU X1", buffer) }
}

#[unsafe(export_name = "nvmlSystemGetDriverVersion")]
unsafe extern "C" fn driver_version(buffer: *mut c_char, _length: u32) -> u32 {
    unsafe { answer(c"1.2.3", buffer) }
}
