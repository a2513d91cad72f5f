/** Bakes. */
class Oven(val tray: Tray, door: Int = 1) : Appliance(), Heater {
    fun bake(loaf: Loaf, minutes: Int = 30): Loaf {}
    @Deprecated("Use bake")
    internal fun cook(vararg loaves: Loaf) {}
    private fun warm() {}
}
