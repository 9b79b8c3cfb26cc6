import { svg } from "../lib/dom.js";

const RING = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";

/** @type {Record<string, string>} */
const STROKES = {
  tool: "M4 6l1.5 1.5L8 5M4 12l1.5 1.5L8 11M4 18l1.5 1.5L8 17M12 6h8M12 12h8M12 18h8",
  sheet: "M6 4h12a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H6a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM4 10h16M4 15h16M10 4v16",
  inbox: "M4 13l2.5-8h11l2.5 8v6H4zM4 13h5l1 2.5h4l1-2.5h5",
  activity: "M3 12h4l3-7 4 14 3-7h4",
  key: "M8 12a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM11 13l9-9M16 8l3 3",
  person: "M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20c1-6.5 13-6.5 14 0",
  people:
    "M9 5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM3 19c1-5.5 11-5.5 12 0M16 5.5c3 1 3 5 0 6M18 15c1.5.7 2.7 2 3 4",
  shield: "M12 3l8 3v6c0 4.5-3.5 7.5-8 9-4.5-1.5-8-4.5-8-9V6zM9 12l2 2 4-4",
  sliders: "M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 0 4 2 2 0 0 0 0-4zM9 15a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
  file: "M6 3h8l5 5v13H6zM14 3v5h5M9.5 13h6M9.5 17h6",
  screen: "M4 5h16v11H4zM9 20h6M12 16v4",
  chat: "M4 5h16v11H10l-4 4v-4H4z",
  mail: "M4 6h16v12H4zM4 7l8 6 8-6",
  pointer: "M5 4l14 6-6 2.5L10.5 19z",
  play: "M8 5l11 7-11 7z",
  pause: "M9 5v14M15 5v14",
  stop: "M7 7h10v10H7z",
  plus: "M12 5v14M5 12h14",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  left: "M14 6l-6 6 6 6",
  right: "M10 6l6 6-6 6",
  menu: "M4 7h16M4 12h16M4 17h16",
  download: "M12 4v11M7.5 11l4.5 4.5 4.5-4.5M5 20h14",
  upload: "M12 16V5M7.5 9L12 4.5 16.5 9M5 20h14",
  leave: "M10 4H5v16h5M10 12h10M16 8l4 4-4 4",
  good: `${RING}M8 12.5l2.8 2.7L16 9.5`,
  bad: `${RING}M9 9l6 6M15 9l-6 6`,
  warn: "M12 4l9.5 16h-19zM12 10v4.5M12 17.3v.2",
  info: `${RING}M12 11v5M12 8v.2`,
  plain: `${RING}M8.5 12h7`,
};

/** @param {string} name */
export const icon = (name) =>
  svg(
    "svg",
    { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" },
    svg("path", { d: STROKES[name] }),
  );
