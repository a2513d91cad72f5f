/// Bakes.
public class Oven: Appliance, Heater {
    public func bake(_ loaf: Loaf, for minutes: Int = 30) -> Loaf {}
    @available(*, deprecated)
    func cook(loaves: Loaf...) {}
    private var tray: Tray?
}
