pub mod ppo;
pub mod qd;
