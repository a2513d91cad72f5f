/// <summary>Bakes.</summary>
public class Oven : Appliance<Loaf>, IHeater {
    Tray tray;
    public Loaf Bake(Loaf loaf, int minutes = 30) {}
    [Obsolete]
    internal void Cook(params Loaf[] loaves) {}
}
public partial class Tray {}
