// Search. The index is the docs' plain text, loaded on first use and scanned whole on each key.
"use strict";
{
  /** @typedef {{title: string, url: string, path: string, rank: number, sections: [string, string, string][]}} Entry */
  /** @typedef {{title: string, path: string, heading: string, text: string}} Fields */
  /** @typedef {{entry: Entry, url: string, heading: string, text: string, folded: Fields}} Section */

  const MAX_RESULTS = 20;
  const MAX_RESULTS_OF_A_DOC = 3;
  const EXCERPT = { before: 50, length: 170 };
  /** @type {[keyof Fields, number][]} */
  const WEIGHTS = [
    ["title", 12],
    ["heading", 8],
    ["path", 2],
    ["text", 2],
  ];

  const root = document.documentElement.dataset.root ?? "";
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog.search"));
  const input = /** @type {HTMLInputElement} */ (dialog.querySelector("input"));
  const list = /** @type {HTMLElement} */ (dialog.querySelector("[role=listbox]"));
  const status = /** @type {HTMLElement} */ (dialog.querySelector("[role=status]"));

  /** @type {Section[] | undefined} */
  let sections;
  let isRequested = false;
  let selected = 0;

  /**
   * Drops case and accents. Each character keeps its place, so a match can be shown in the original.
   * @param {string} text
   */
  const fold = (text) =>
    text.replace(/[À-ɏḀ-ỿ]/g, (letter) => letter.normalize("NFD").charAt(0)).toLowerCase();

  /** @param {Entry} entry @returns {Section[]} */
  const sectionsOf = (entry) => {
    const [title, path] = [fold(entry.title), fold(entry.path)];
    return entry.sections.map(([heading, anchor, text]) => {
      const folded = { title, path, heading: fold(heading), text: fold(text) };
      return { entry, url: anchor ? `${entry.url}#${anchor}` : entry.url, heading, text, folded };
    });
  };

  /** @param {string} path @returns {Entry} */
  const entryOfCode = (path) => ({
    title: path.slice(path.lastIndexOf("/") + 1),
    url: `map.html#/${path.split("/").map(encodeURIComponent).join("/")}`,
    path,
    rank: 1,
    sections: [["", "", ""]],
  });

  const load = () => {
    if (isRequested) return;
    isRequested = true;
    const script = document.createElement("script");
    script.src = `${root}assets/truthmark-search.js`;
    script.onload = () => {
      /** @type {[Entry[], string[]]} */
      const [docs, code] = Reflect.get(window, "truthmarkSearch");
      sections = [...docs, ...code.map(entryOfCode)].flatMap(sectionsOf);
      show();
    };
    script.onerror = () =>
      (status.textContent = "The search index is missing. Run truthmark portal again.");
    document.head.append(script);
  };

  /** 1 if a word ends or starts beside this place. @param {string} text @param {number} at */
  const isEdge = (text, at) => Number(!(text[at] >= "a" && text[at] <= "z"));

  /**
   * Zero unless the section has every word. Whole words and the whole phrase count for more.
   * @param {Section} section @param {string[]} words @param {string} phrase
   */
  const score = ({ folded, heading }, words, phrase) => {
    let [total, isOwn] = [0, false];
    for (const word of words) {
      const before = total;
      for (const [field, weight] of WEIGHTS) {
        const at = folded[field].indexOf(word);
        if (at < 0) continue;
        total +=
          weight * (1 + isEdge(folded[field], at - 1) + isEdge(folded[field], at + word.length));
        isOwn ||= field === "heading" || field === "text";
      }
      if (total === before) return 0;
    }
    // A match in the title alone stands for the doc, and not for each of its sections.
    if (!isOwn && heading) return 0;
    if (!heading && words.every((word) => folded.title.includes(word))) total += 40;
    for (const [field, weight] of WEIGHTS) {
      if (folded[field] === phrase || (words.length > 1 && folded[field].includes(phrase)))
        total += 4 * weight;
    }
    return total;
  };

  /** @param {Section[]} all @param {string[]} words */
  const search = (all, words) => {
    const phrase = words.join(" ");
    const scored = all.map((section) => ({ section, points: score(section, words, phrase) }));
    const hits = scored.filter((hit) => hit.points > 0);
    // Whatever is asked for by its very name or path comes first.
    /** @param {Section} section */
    const rank = ({ entry, heading, folded }) =>
      !heading && (folded.path === phrase || (entry.rank !== 1 && folded.title === phrase))
        ? -1
        : entry.rank;
    hits.sort(
      (a, b) =>
        rank(a.section) - rank(b.section) ||
        b.points - a.points ||
        Number(!a.section.text) - Number(!b.section.text),
    );
    /** @type {Map<Entry, Set<string>>} */
    const places = new Map();
    const best = hits
      .map((hit) => hit.section)
      .filter(({ entry, url }) => {
        const seen = places.get(entry) ?? new Set();
        places.set(entry, seen);
        return seen.size < MAX_RESULTS_OF_A_DOC && !seen.has(url) && seen.add(url);
      });
    return { best: best.slice(0, MAX_RESULTS), docs: places.size };
  };

  /** @param {string} tag @param {string} text @param {string[]} words */
  const highlighted = (tag, text, words) => {
    const element = document.createElement(tag);
    const pattern = new RegExp(
      words.map((word) => word.replace(/[^\w\u0080-\uffff]/g, "\\$&")).join("|"),
      "g",
    );
    let copied = 0;
    for (const match of words.length > 0 ? fold(text).matchAll(pattern) : []) {
      const mark = document.createElement("mark");
      mark.textContent = text.slice(match.index, match.index + match[0].length);
      element.append(text.slice(copied, match.index), mark);
      copied = match.index + match[0].length;
    }
    element.append(text.slice(copied));
    return element;
  };

  /** One letter is in nearly every word, and marking it would only be slow. @param {string[]} words */
  const worthMarking = (words) => words.filter((word) => !/^[a-z]?$/.test(word));

  /** Marks the words that led to this page. @param {Element} article @param {string[]} words */
  const markFound = (article, words) => {
    const walker = document.createTreeWalker(article, NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(/** @type {Text} */ (walker.currentNode));
    for (const text of texts.filter(({ data }) =>
      words.some((word) => fold(data).includes(word)),
    )) {
      text.parentElement?.closest("details")?.setAttribute("open", "");
      const marked = highlighted("span", text.data, words);
      marked.className = "found";
      text.replaceWith(marked);
    }
    // The section's heading may lie far above the first match in it.
    const section = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    const first = [...article.querySelectorAll(".found mark")].find(
      (mark) =>
        !section || section.compareDocumentPosition(mark) & Node.DOCUMENT_POSITION_FOLLOWING,
    );
    addEventListener("load", () => setTimeout(() => first?.scrollIntoView({ block: "nearest" })));
  };

  /** @param {Section} section @param {string[]} words */
  const excerpt = ({ text, folded }, words) => {
    const at =
      [words.join(" "), ...words]
        .map((word) => folded.text.indexOf(word))
        .find((place) => place >= 0) ?? 0;
    const start =
      at <= EXCERPT.before
        ? 0
        : Math.min(at, Math.max(text.indexOf(" ", at - EXCERPT.before) + 1, at - EXCERPT.before));
    const end = start + EXCERPT.length;
    return (start > 0 ? "…" : "") + text.slice(start, end) + (end < text.length ? "…" : "");
  };

  /** @param {number} index */
  const select = (index) => {
    const options = [...list.children];
    selected = (index + options.length) % options.length || 0;
    options.forEach((option, at) => (option.ariaSelected = String(at === selected)));
    input.setAttribute("aria-activedescendant", options[selected]?.id ?? "");
    input.ariaExpanded = String(options.length > 0);
    options[selected]?.scrollIntoView({ block: "nearest" });
  };

  const show = () => {
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    const { best, docs } = search(words.length > 0 ? (sections ?? []) : [], words);
    const query = new URLSearchParams({ found: words.join(" ") });
    const options = best.map((section, index) => {
      const link = Object.assign(document.createElement("a"), {
        href: root + section.url.replace(/^pages[^#]*/, (page) => `${page}?${query}`),
        id: `portal:result:${index}`,
        role: "option",
        tabIndex: -1,
      });
      const name = [section.entry.title, section.heading].filter(Boolean).join(" › ");
      const marked = worthMarking(words);
      link.append(
        highlighted("b", name, marked),
        highlighted("span", excerpt(section, words), marked),
        highlighted("small", section.entry.path, marked),
      );
      return link;
    });
    list.replaceChildren(...options);
    select(0);
    const found =
      docs > 0
        ? `Found in ${docs} page${docs === 1 ? "" : "s"}. ↑ ↓ to choose, Enter to open.`
        : "Nothing has all of these words.";
    status.textContent =
      words.length === 0 ? "Type a word, a name or a path." : sections ? found : "Loading…";
  };

  const open = () => {
    dialog.showModal();
    input.select();
    load();
    show();
  };

  const article = document.querySelector("article");
  const sought = worthMarking(new URLSearchParams(location.search).get("found")?.split(" ") ?? []);
  if (article && sought.length > 0) markFound(article, sought);

  input.addEventListener("input", show);
  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") select(selected + 1);
    else if (event.key === "ArrowUp") select(selected - 1);
    else if (event.key === "Enter") list.querySelectorAll("a")[selected]?.click();
    else if (event.key === "Escape") dialog.close();
    else return;
    event.preventDefault();
  });
  dialog.addEventListener("click", ({ target }) => {
    if (target === dialog || (target instanceof Element && target.closest("a, button")))
      dialog.close();
  });
  document.querySelector(".find")?.addEventListener("click", open);
  addEventListener("keydown", (event) => {
    const isShortcut = event.ctrlKey || event.metaKey ? event.key === "k" : event.key === "/";
    if (!isShortcut || dialog.open) return;
    event.preventDefault();
    open();
  });
}
