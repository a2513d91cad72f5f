/// Bakes.
class Oven : public base::Appliance<Loaf> {
  Tray* tray;
 public:
  Loaf bake(const Loaf& loaf, int minutes = 30);
  [[deprecated]] void cook(int count, ...);
};
static void warm(void) {}
