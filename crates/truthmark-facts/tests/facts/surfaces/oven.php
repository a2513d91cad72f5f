<?php
/** Bakes. */
class Oven extends Appliance implements Heater {
    use Warms;
    private Tray $tray;
    public function bake(Loaf $loaf, int $minutes = 30): Loaf {}
    /** @deprecated */
    function cook(...$loaves) {}
}
class Proxy { function __call($name, $arguments) {} }
