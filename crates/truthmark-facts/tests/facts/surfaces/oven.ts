/** Bakes. */
export class Oven extends Appliance<Loaf> implements Heater {
  private warm() {}
  #door = 1;
  /** @deprecated */
  cook(...loaves: Loaf[]) {}
  bake(loaf: Loaf, { minutes = 30, steam }: Timing = {}): Promise<Loaf> {}
}
function cool(loaf?: Loaf) {}
function slice() {}
export { slice };
export interface Tray { size: number; [key: string]: unknown }
export type Small = Omit<Tray, "size">;
export type Mode = "fast" | "slow";
export type Flour = "rye" | Other;
const CRUSTS = ["soft", "dark"] as const;
export type Crust = (typeof CRUSTS)[number];
const schema = z.object({ crust: z.enum(CRUSTS), shape: z.enum([...SHAPES, "ring"]) });
const { OVEN_PORT, OVEN_HOST: host } = process.env;
app.post("/loaves", (request) => request.headers["x-oven-mode"]);
client.get("/other", options);
server.registerTool("bake_loaf", { inputSchema }, run);
export * from "./trays";
