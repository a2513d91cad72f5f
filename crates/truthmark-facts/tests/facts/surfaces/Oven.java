/** Bakes. */
@RequestMapping("/v1")
public class Oven extends Appliance<Loaf> implements Heater {
    private Tray tray;
    @GetMapping("/loaves")
    public Loaf bake(Loaf loaf, int minutes) {}
    @Deprecated
    void cook(Loaf... loaves) {}
}
interface Heater { void heat(); }
