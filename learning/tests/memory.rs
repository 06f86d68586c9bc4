//! A long run holds no more memory than a short one. This is a program of its own, so that no other
//! test's memory is counted.

use seta_agents::{Device, Many};
use seta_envs::platformer::{Platformer, VERSION};
use seta_learning::ppo::{Settings, Trainer};
use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static HELD: AtomicUsize = AtomicUsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator as it came.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HELD.fetch_add(layout.size(), Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn memory_stays_flat_over_a_long_run() {
    let env = Platformer::new("M------F\nXXX--XXX".parse().unwrap());
    let settings = Settings {
        horizon: 16,
        epochs: 1,
        hidden: vec![8],
        ..Settings::default()
    };
    let mut trainer = Trainer::new(settings, VERSION, Many(vec![env; 4]), 0, &Device::Cpu).unwrap();
    let [early, late] = [50, 500].map(|updates| {
        for _ in 0..updates {
            trainer.update().unwrap();
        }
        HELD.load(Relaxed)
    });
    // Under 128 bytes an update, where the observations of one take kilobytes.
    assert!(late < early + 64_000, "from {early} to {late} bytes");
}
