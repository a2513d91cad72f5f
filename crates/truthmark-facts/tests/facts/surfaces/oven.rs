/// Bakes.
#[derive(Debug, Clone)]
pub struct Oven { pub tray: Option<Tray>, door: u8 }
impl Oven {
    pub fn bake(&self, loaf: Loaf) -> Result<Loaf> {}
    #[deprecated]
    pub(crate) fn cook() {}
}
impl Heater for Oven { fn heat(&self) {} }
#[derive(Builder)]
struct Tray {}
#[serde(rename_all = "kebab-case")]
pub enum Mode { DryRun }
pub use trays::*;
fn routes() { Router::new().route("/loaves", get(list).post(add)); }
