/// Bakes.
class Oven extends Appliance with Warms implements Heater {
  Tray? _tray;
  Loaf bake(Loaf loaf, {int minutes = 30, required bool steam}) {}
  @deprecated
  void cook([Loaf? loaf]) {}
}
