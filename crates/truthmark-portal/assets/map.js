// The treemap. The place shown is in the address, as `#/src/http`, so Back and bookmarks work.
"use strict";
{
  /** @typedef {{name: string, url: string}} Link */
  /** @typedef {Link & {mentions: string[], isRecord: boolean}} Doc */
  /** @typedef {Link & {source: string, message: string}} Finding */
  /** @typedef {[folder: string, files: [name: string, areas: number[], docs: number[], isOwned: number][]]} Listing */
  /** @typedef {"owned" | "unowned" | "drifting"} State */
  /** @typedef {{x: number, y: number, width: number, height: number}} Box */
  /**
   * A file or a folder. A file has no children. Each file is owned or unowned, and either may be
   * drifting too; `drawn` counts it once, by its colour.
   * @typedef {Record<State, number> & {name: string, path: string, files: number, areas: number[],
   *   docs: number[], drawn: Record<State, number>, children: Place[], parent?: Place}} Place
   */

  /** @type {State[]} */
  const STATES = ["owned", "unowned", "drifting"];
  const MAX_TILES = 120;
  const MAX_ROWS = 2000;
  const MAX_LISTED = 5;
  const MAX_DEPTH = 2;
  // In pixels.
  const LABEL_HEIGHT = 26;
  const MIN_LABEL_WIDTH = 52;
  const MIN_NAME_HEIGHT = 20;
  // A few large folders would leave the others slivers, too small for a name.
  const MIN_TILE_AREA = 5500;
  const MIN_CELL_AREA = 2500;
  const GAP = 3;

  /** @type {[Listing[], Link[], Doc[], Finding[]]} */
  const [listings, areas, docs, findings] = Reflect.get(window, "truthmarkMap");

  /** @param {string} path @param {Place} [parent] @returns {Place} */
  const newPlace = (path, parent) => {
    const name = path.slice(path.lastIndexOf("/") + 1);
    const place = {
      name,
      path,
      parent,
      files: 0,
      owned: 0,
      unowned: 0,
      drifting: 0,
      areas: [],
      docs: [],
      drawn: { owned: 0, unowned: 0, drifting: 0 },
      children: [],
    };
    parent?.children.push(place);
    return place;
  };

  const top = newPlace("");
  const places = new Map([["", top]]);

  /** @param {string} path @returns {Place} */
  const placeAt = (path) => {
    const place =
      places.get(path) ??
      newPlace(path, placeAt(path.slice(0, Math.max(0, path.lastIndexOf("/")))));
    places.set(path, place);
    return place;
  };

  const drifting = new Set(findings.map((finding) => finding.source));
  for (const [folder, files] of listings) {
    for (const [name, areas, docs, isOwned] of files) {
      const file = Object.assign(placeAt(folder ? `${folder}/${name}` : name), { areas, docs });
      const state = isOwned ? "owned" : "unowned";
      const isDrifting = drifting.has(file.path);
      for (let place = /** @type {Place | undefined} */ (file); place; place = place.parent) {
        place.files += 1;
        place[state] += 1;
        place.drifting += Number(isDrifting);
        place.drawn[isDrifting ? "drifting" : state] += 1;
      }
    }
  }
  for (const place of places.values())
    place.children.sort((a, b) => b.files - a.files || b.drifting - a.drifting);

  /** @param {Place} place */
  const isFolder = (place) => place.children.length > 0;
  /** A folder that holds only a folder is one step, as in `src/main/java`. @param {Place} place @returns {Place} */
  const skipped = (place) =>
    place.children.length === 1 && place.children.every(isFolder)
      ? skipped(place.children[0])
      : place;
  /** @param {Place} place @param {Place} from */
  const nameIn = (place, from) =>
    place.path.slice(from.path ? from.path.length + 1 : 0) + (isFolder(place) ? "/" : "");
  /** @param {Place} place */
  const hashOf = (place) => `#/${place.path.split("/").map(encodeURIComponent).join("/")}`;

  /** @param {Place} place */
  const describe = (place) => {
    const states = STATES.filter((state) => place[state] > 0);
    if (!isFolder(place)) return states.join(", ");
    return `${place.files} file${place.files === 1 ? "" : "s"}: ${states.map((state) => `${place[state]} ${state}`).join(", ")}`;
  };

  /** @param {string} tag @param {Record<string, string>} attributes @param {(Node | string)[]} children */
  const element = (tag, attributes, ...children) => {
    const made = document.createElement(tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
    made.append(...children);
    return made;
  };

  /**
   * Squarified layout: a row takes places for as long as that keeps them nearer to squares.
   * @param {Place[]} sorted Largest first. @param {Box} whole @param {number} least The least area.
   * @returns {[Place, Box][]}
   */
  const layOut = (sorted, whole, least = 0) => {
    /** @type {[Place, Box][]} */
    const laid = [];
    const free = { ...whole };
    const scale =
      (whole.width * whole.height - least * sorted.length) /
      sorted.reduce((sum, place) => sum + place.files, 0);
    /** @param {Place} place */
    const size = (place) => least + place.files * scale;
    while (laid.length < sorted.length) {
      const isColumn = free.width >= free.height;
      const side = isColumn ? free.height : free.width;
      const start = laid.length;
      let [end, area, worst] = [start, 0, Infinity];
      for (; end < sorted.length; end++) {
        const [largest, next] = [size(sorted[start]), size(sorted[end])];
        const square = ((area + next) / side) ** 2;
        const ratio = Math.max(largest / square, square / next);
        if (ratio > worst) break;
        [area, worst] = [area + next, ratio];
      }
      const thickness = area / side;
      let along = 0;
      for (const place of sorted.slice(start, end)) {
        const length = size(place) / thickness;
        laid.push([
          place,
          isColumn
            ? { x: free.x, y: free.y + along, width: thickness, height: length }
            : { x: free.x + along, y: free.y, width: length, height: thickness },
        ]);
        along += length;
      }
      free[isColumn ? "x" : "y"] += thickness;
      free[isColumn ? "width" : "height"] -= thickness;
    }
    return laid;
  };

  /** @param {HTMLElement} target @param {Box} box */
  const put = (target, { x, y, width, height }) => {
    Object.assign(target.style, {
      left: `${x}px`,
      top: `${y}px`,
      width: `${width}px`,
      height: `${height}px`,
    });
    return target;
  };

  /** @param {Box} box */
  const fitsName = (box) => box.width >= MIN_LABEL_WIDTH && box.height >= MIN_NAME_HEIGHT;

  /**
   * A band for each state, as wide as its share of the files.
   * @param {Place} place @param {Box} box @param {string} name
   */
  const bands = (place, box, name) => {
    const states = STATES.filter((state) => place.drawn[state] > 0).reverse();
    // One drifting file among thousands must still be seen.
    const shares = states.map((state) =>
      Math.max(place.drawn[state] / place.files, state === "drifting" ? 0.2 : 0),
    );
    const unit = box.width / shares.reduce((sum, share) => sum + share);
    let x = box.x;
    const drawn = states.map((state, index) => {
      const width = shares[index] * unit;
      x += width;
      return put(element("i", { class: state }), { ...box, x: x - width, width });
    });
    return name ? [...drawn, put(element("em", {}, element("span", {}, name)), box)] : drawn;
  };

  /**
   * The picture of a place. A folder with room for its name shows what it holds, `depth` levels down.
   * @param {Place} place @param {Box} box @param {string} name @param {number} depth @returns {HTMLElement[]}
   */
  const picture = (place, box, name, depth) => {
    const hasRoom = box.height > 2.5 * LABEL_HEIGHT && box.width > MIN_LABEL_WIDTH;
    if (!isFolder(place) || depth === 0 || !hasRoom) return bands(place, box, name);
    const header = element(
      "b",
      {},
      element("span", {}, name),
      element("small", {}, box.width > 2 * MIN_LABEL_WIDTH ? String(place.files) : ""),
    );
    const inner = {
      x: box.x + GAP,
      y: box.y + LABEL_HEIGHT,
      width: box.width - 2 * GAP,
      height: box.height - LABEL_HEIGHT - GAP,
    };
    const hasCells = inner.width * inner.height >= MIN_CELL_AREA * place.children.length;
    const cells = hasCells ? layOut(place.children, inner, MIN_CELL_AREA) : [];
    const inside =
      hasCells && cells.every(([, cell]) => fitsName(cell))
        ? cells.flatMap(([child, cell]) =>
            picture(skipped(child), cell, nameIn(skipped(child), place), depth - 1),
          )
        : bands(place, inner, "");
    return [put(header, box), ...inside];
  };

  /** @param {Place} place @param {Box} box @param {string} name @param {string} href */
  const tile = (place, box, name, href) => {
    const label = `${name}, ${describe(place)}`;
    const inner = {
      x: 0,
      y: 0,
      width: Math.max(1, box.width - 4),
      height: Math.max(1, box.height - 4),
    };
    const drawn = element(
      "div",
      { "aria-hidden": "true" },
      ...picture(place, inner, name, MAX_DEPTH),
    );
    return put(
      element("a", { href, title: label }, element("span", { class: "spoken" }, label), drawn),
      box,
    );
  };

  /** The `most` largest children of a folder, and the rest as one. @param {Place} folder @param {number} most */
  const tilesOf = (folder, most) => {
    if (folder.children.length <= most) return folder.children;
    const rest = Object.assign(newPlace(folder.path), {
      name: `${folder.children.length - most} more`,
    });
    rest.children = folder.children.slice(most);
    for (const child of rest.children) {
      rest.files += child.files;
      for (const state of STATES) {
        rest[state] += child[state];
        rest.drawn[state] += child.drawn[state];
      }
    }
    return [...folder.children.slice(0, most), rest].sort((a, b) => b.files - a.files);
  };

  /** As many tiles as can each show a name. @param {Place} folder @param {Box} whole */
  const namedTiles = (folder, whole) => {
    const room = Math.floor((whole.width * whole.height) / MIN_TILE_AREA / 1.5);
    /** @param {[Place, Box]} tile */
    const fits = ([, box]) => fitsName({ ...box, width: box.width - 4, height: box.height - 4 });
    for (let most = Math.min(MAX_TILES, room, folder.children.length); most > 0; most--) {
      const laid = layOut(tilesOf(folder, most), whole, MIN_TILE_AREA);
      if (laid.every(fits)) return laid;
    }
    return layOut(tilesOf(folder, 1), whole);
  };

  /** @param {HTMLElement} map @param {Place} folder @param {Place} chosen */
  const draw = (map, folder, chosen) => {
    const whole = { x: 0, y: 0, width: map.clientWidth, height: map.clientHeight };
    map.replaceChildren(
      ...namedTiles(folder, whole).map(([child, box]) => {
        const place = skipped(child);
        const made = tile(
          place,
          box,
          child.parent ? nameIn(place, folder) : child.name,
          map.dataset.page + hashOf(place),
        );
        made.ariaCurrent = String(place === chosen);
        return made;
      }),
    );
  };

  /** @param {Place} place @returns {Place[]} */
  const filesOf = (place) => (isFolder(place) ? place.children.flatMap(filesOf) : [place]);
  /** The largest folders inside that have no owned file. @param {Place} place @returns {Place[]} */
  const unownedIn = (place) =>
    place.children
      .filter(isFolder)
      .flatMap((child) => (child.owned ? unownedIn(child) : [skipped(child)]));
  /** @param {Link} to */
  const link = (to) => element("a", { href: to.url }, to.name);

  /** The numbers in some lists, those first that come early and often. @param {number[][]} lists */
  const ranked = (lists) => {
    /** @type {Map<number, number>} */
    const votes = new Map();
    for (const list of lists)
      list.forEach((item, at) => votes.set(item, (votes.get(item) ?? 0) + 1 / (at + 1)));
    return [...votes].sort((a, b) => b[1] - a[1]).map(([item]) => item);
  };

  /** @param {string} heading @param {(Node | string)[][]} items */
  const listed = (heading, items) => {
    if (items.length === 0) return [];
    const lines = items.map((item) => element("li", {}, ...item));
    const rest = lines.splice(MAX_LISTED);
    const more = element(
      "details",
      {},
      element("summary", {}, `${rest.length} more`),
      element("ul", {}, ...rest),
    );
    return [element("h3", {}, heading), element("ul", {}, ...lines), rest.length > 0 ? more : ""];
  };

  /** What the panel says of the chosen place. @param {Place} place */
  const details = (place) => {
    const files = filesOf(place);
    const best = ranked(files.map((file) => file.docs));
    /** @param {string} path */
    const isInside = (path) => !place.path || `${path}/`.startsWith(`${place.path}/`);
    const broken = findings.filter(({ source }) => isInside(source));
    const mentioning = docs
      .filter((doc, index) => doc.mentions.some(isInside) && !best.includes(index))
      .sort((a, b) => Number(a.isRecord) - Number(b.isRecord));
    /** @param {string} message */
    const prose = (message) =>
      message.split("`").map((text, index) => (index % 2 ? element("code", {}, text) : text));
    return [
      element("h2", {}, place.path || "All code"),
      element("p", {}, describe(place)),
      ...listed(
        "Lines that it broke",
        broken.map((found) => [link(found), element("small", {}, ...prose(found.message))]),
      ),
      ...listed(
        "Best docs",
        best.map((index) => [link(docs[index])]),
      ),
      best.length === 0 ? element("p", {}, "No living doc describes it.") : "",
      ...listed(
        "Folders with no owner",
        unownedIn(place)
          .sort((a, b) => b.files - a.files)
          .map((folder) => [link({ name: nameIn(folder, place), url: hashOf(folder) })]),
      ),
      ...listed(
        "Areas",
        ranked(files.map((file) => file.areas)).map((index) => [link(areas[index])]),
      ),
      ...listed(
        "Also mentioned in",
        mentioning.map((doc) => [link(doc)]),
      ),
    ];
  };

  /** The map as a table, for screen readers and for tiles too small to hit. @param {Place} folder */
  const rows = (folder) =>
    folder.children
      .slice(0, MAX_ROWS)
      .map(skipped)
      .map((place) => {
        const numbers = [place.files, place.owned, place.unowned, place.drifting];
        const name = element(
          "td",
          {},
          element("a", { href: hashOf(place) }, nameIn(place, folder)),
        );
        return element(
          "tr",
          {},
          name,
          ...numbers.map((number) => element("td", { class: "right" }, String(number))),
        );
      });

  /** @param {Place} place @returns {HTMLElement[]} */
  const crumbs = (place) => [
    ...(place.parent ? crumbs(place.parent) : []),
    element("a", { href: hashOf(place) }, place.name || "All code"),
  ];

  const addressed = () => {
    const path = new URLSearchParams(`path=${location.hash.slice(2)}`).get("path") ?? "";
    const chosen = places.get(path) ?? top;
    return { chosen, folder: isFolder(chosen) ? skipped(chosen) : (chosen.parent ?? top) };
  };

  const map = document.querySelector(".treemap");
  const panel = document.querySelector(".selection");
  if (map instanceof HTMLElement) {
    let { chosen, folder } = addressed();
    const explain = () => {
      panel?.replaceChildren(...details(chosen));
      document.querySelector(".crumbs")?.replaceChildren(...crumbs(folder));
      document.querySelector(".listing tbody")?.replaceChildren(...rows(folder));
      STATES.forEach((state) => {
        const count = document.querySelector(`.legend .${state} ~ b`);
        if (count && /^\d/.test(count.textContent ?? "")) count.textContent = String(folder[state]);
      });
    };
    explain();
    new ResizeObserver(() => draw(map, folder, chosen)).observe(map);
    addEventListener("hashchange", () => {
      if (location.hash && !location.hash.startsWith("#/")) return;
      ({ chosen, folder } = addressed());
      explain();
      draw(map, folder, chosen);
      // The link that had the focus is gone. A file leads on to its docs, and a folder to its tiles.
      const next = isFolder(chosen) ? map.firstElementChild : panel;
      if (next instanceof HTMLElement) next.focus();
    });
  }
}
