// Filters the list of false lines.
"use strict";
{
  /** With more matches than this the docs stay closed, so that the list stays short. */
  const MAX_OPENED = 30;

  const filter = document.querySelector(".filter");
  const docs = [
    .../** @type {NodeListOf<HTMLDetailsElement>} */ (document.querySelectorAll(".marked")),
  ];

  /** @param {string} name */
  const chosen = (name) =>
    /** @type {HTMLInputElement} */ (
      document.querySelector(`.filter [name=${name}]`)
    ).value.toLowerCase();

  filter?.addEventListener("input", () => {
    const [words, severity, code] = [
      chosen("words").split(/\s+/),
      chosen("severity"),
      chosen("code"),
    ];
    let total = 0;
    for (const doc of docs) {
      const findings = [
        .../** @type {NodeListOf<HTMLElement>} */ (doc.querySelectorAll(".finding")),
      ];
      const path = doc.querySelector("small")?.textContent;
      for (const finding of findings) {
        // An excerpt is left out, since it also shows the lines around the one that matters.
        const parts = [...finding.querySelectorAll(":scope > :not(.excerpt), figcaption")];
        const text = [path, ...parts.map((part) => part.textContent)].join(" ").toLowerCase();
        finding.hidden =
          !words.every((word) => text.includes(word)) ||
          (severity !== "" && !finding.classList.contains(severity)) ||
          (code !== "" && finding.dataset.code !== code);
        total += Number(!finding.hidden);
      }
      doc.hidden = findings.every((finding) => finding.hidden);
    }
    docs.forEach((doc) => (doc.open = total <= MAX_OPENED));
    filter.querySelector("output")?.replaceChildren(`${total} finding${total === 1 ? "" : "s"}`);
  });
}
