//! The cards that wgpu sees.

use crate::cards::{Card, CardKind, allot};
use cubecl::future::block_on;
use cubecl::wgpu::{AutoGraphicsApi, WgpuDeviceKind};
use std::sync::LazyLock;
use wgpu::{Adapter, Backend, DeviceType, Instance, InstanceDescriptor};

/// Each with cubecl's name for it; the most capable first. OpenGL cannot run the kernels.
pub(super) static CARDS: LazyLock<Vec<(Card, WgpuDeviceKind)>> = LazyLock::new(|| {
    let backends = AutoGraphicsApi::chain().into_iter();
    let mut found = backends.filter(|&backend| backend != Backend::Gl).map(of);
    let mut cards = found.find(|cards| !cards.is_empty()).unwrap_or_default();
    allot(&mut cards);
    cards.sort_by_key(|card| card.kind);
    let named = |(place, card): (usize, &Card)| {
        let number = cards[..place]
            .iter()
            .filter(|c| c.kind == card.kind)
            .count();
        let kind = match card.kind {
            CardKind::Discrete => WgpuDeviceKind::DiscreteGpu(number),
            CardKind::Integrated => WgpuDeviceKind::IntegratedGpu(number),
            CardKind::Virtual => WgpuDeviceKind::VirtualGpu(number),
            CardKind::Software if number == 0 => WgpuDeviceKind::Cpu,
            CardKind::Software => return None,
        };
        Some((card.clone(), kind))
    };
    cards.iter().enumerate().filter_map(named).collect()
});

fn of(backend: Backend) -> Vec<Card> {
    let instance = Instance::new(InstanceDescriptor {
        backends: backend.into(),
        ..InstanceDescriptor::new_without_display_handle()
    });
    let adapters = block_on(instance.enumerate_adapters(backend.into()));
    adapters.iter().filter_map(card).collect()
}

pub(super) fn card(adapter: &Adapter) -> Option<Card> {
    let info = adapter.get_info();
    Some(Card {
        kind: match info.device_type {
            DeviceType::DiscreteGpu => CardKind::Discrete,
            DeviceType::IntegratedGpu => CardKind::Integrated,
            DeviceType::VirtualGpu => CardKind::Virtual,
            DeviceType::Cpu => CardKind::Software,
            DeviceType::Other => return None,
        },
        name: info.name,
        driver: format!("{} {} {}", info.backend, info.driver, info.driver_info),
        vendor: info.vendor,
        pci: info.device_pci_bus_id,
        uuid: uuid(adapter).unwrap_or_default(),
        refusal: None,
    })
}

/// wgpu tells no UUID, nor an address that differs from the others only in its domain.
#[cfg(target_os = "linux")]
fn uuid(adapter: &Adapter) -> Option<String> {
    use ash::vk;
    // SAFETY: it is only read, and only while `adapter` lives.
    let inner = unsafe { adapter.as_hal::<wgpu::hal::api::Vulkan>() }?;
    let (instance, mut ids) = (
        inner.shared_instance(),
        vk::PhysicalDeviceIDProperties::default(),
    );
    let own = inner
        .physical_device_capabilities()
        .properties()
        .api_version;
    if own.min(instance.instance_api_version()) < vk::API_VERSION_1_1 {
        return None;
    }
    let mut properties = vk::PhysicalDeviceProperties2::default().push_next(&mut ids);
    let (vulkan, device) = (instance.raw_instance(), inner.raw_physical_device());
    // SAFETY: the call and both structures are part of Vulkan 1.1.
    unsafe { vulkan.get_physical_device_properties2(device, &mut properties) };
    Some(uuid::Uuid::from_bytes(ids.device_uuid).to_string())
}

#[cfg(not(target_os = "linux"))]
fn uuid(_: &Adapter) -> Option<String> {
    None
}
