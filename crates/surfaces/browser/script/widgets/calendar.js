// Reads a pop-up calendar by its shape: a run of days under a month and a year.

/** The elements that show 1, 2, 3… up to the month's last day. @param {Element} grid */
function runOfDays(grid) {
  /** @type {Element[]} */
  let days = [];
  for (const cell of drawnQuery(grid, "*")) {
    if (cell.localName === "option" || !hasOwnWords(cell) || !isSeen(cell)) continue;
    const day = Number(drawnText(cell));
    if (day === days.length + 1 && day <= 31) days.push(cell);
    else if (day === 1 && days.length >= 28) break;
    // A week's number stands between Sunday and Monday, and may be a 1 too.
    else if (day === 1 && days.length === 1) days = [cell];
  }
  return days.length >= 28 ? days : null;
}

/** Each spelling of a month, with its number. @type {Map<string, number> | undefined} */
let monthsByName;

/** @param {string} text */
function monthIn(text) {
  const languages = [
    document.documentElement.lang.slice(0, 2),
    navigator.language,
    "en",
    "de",
    "fr",
    "es",
    "it",
    "nl",
    "pt",
  ];
  monthsByName ??= new Map(
    languages
      .filter((language) => /^[a-z]{2}(-[a-z]{2})?$/i.test(language))
      .reverse()
      .flatMap((language) =>
        /** @type {const} */ (["short", "long"]).flatMap((month) => {
          const names = new Intl.DateTimeFormat(language, { month, calendar: "gregory" });
          return Array.from(
            { length: 12 },
            (_, index) =>
              /** @type {const} */ ([
                names.format(new Date(2001, index)).toLowerCase().replace(".", ""),
                index + 1,
              ]),
          );
        }),
      ),
  );
  monthsByName.set("sep", 9);
  const words = text.toLowerCase().match(/\d{1,2}[月월]|\p{L}+/gu) ?? [];
  const named = words.map((word) =>
    word.endsWith("月") || word.endsWith("월") ? parseInt(word, 10) : monthsByName?.get(word),
  );
  return named.find(Boolean);
}

/** The words above the days, with what lists and boxes there show. @param {Element} calendar @param {Element} firstDay */
function calendarCaption(calendar, firstDay) {
  const above = drawnQuery(calendar, "*").filter(
    (part) => isSeen(part) && sightOf(part).box.bottom <= sightOf(firstDay).box.top + 1,
  );
  const pieces = above.map((part) =>
    part.matches("select,input") ? valueOf(part) : hasOwnWords(part) ? drawnText(part) : "",
  );
  return { above, text: pieces.join(" ") };
}

/** The calendar that has popped up nearest to a field. @param {Element} field */
function openCalendar(field) {
  const own = sightOf(field).box;
  const stirred = [...stirredElements].filter(
    (element) => element.isConnected && !drawnContains(element, field) && isSeen(element),
  );
  const popups = new Set(stirred.map((element) => floatingAround(element, field) ?? element));
  // A field that has the focus already may have opened its calendar before the watch began.
  const under = document.elementFromPoint(own.left + 20, own.bottom + 30);
  if (under && focusedElement() === field) popups.add(floatingAround(under, field) ?? field);
  /** @param {Element} popup */
  const distance = (popup) =>
    Math.min(Math.abs(sightOf(popup).box.top - own.bottom), Math.abs(sightOf(popup).box.bottom - own.top));
  for (const popup of [...popups].sort((one, other) => distance(one) - distance(other))) {
    const days = isBrief(popup, 5000) ? runOfDays(popup) : null;
    if (!days?.[0]) continue;
    const { above, text } = calendarCaption(popup, days[0]);
    const [month, year] = [monthIn(text), /(?<!\d)(1[89]|2[01])\d\d(?!\d)/.exec(text)];
    if (month && year) return { popup, days, above, month, year: Number(year[0]) };
  }
  return null;
}

/** The controls that turn the calendar one way: by a month first, then by a year. @param {Element[]} above @param {RegExp} way */
function calendarTurners(above, way) {
  const worded = above.flatMap((part) => {
    if (
      part instanceof SVGElement ||
      !(part.matches(ANY_PRESSABLE) || showsHand(part) || hasClickHandler(part))
    )
      return [];
    const text = drawnText(part);
    const words = `${ariaName(part)} ${text} ${glyphWord(text)} ${markupWords(part)} ${part.getAttribute("title")}`;
    const isTurner =
      sightOf(part).box.width < 90 &&
      !/^\d+$/.test(text) &&
      way.test(HAS_WORD.test(text) ? words : `${words} ${iconWords(part)}`);
    return isTurner ? [{ part, byYear: /year|double|super|[«»]|<<|>>/i.test(words) }] : [];
  });
  const outermost = worded.filter(
    ({ part }) => !worded.some((other) => other.part !== part && other.part.contains(part)),
  );
  const byMonth = outermost.find(({ byYear }) => !byYear) ?? outermost[0];
  return [byMonth, outermost.find((turner) => turner.byYear && turner !== byMonth)].map(
    (turner) => turner?.part,
  );
}

/** The quickest next step towards a month. @param {NonNullable<ReturnType<typeof openCalendar>>} calendar @param {number} year @param {number} month */
function stepTowards(calendar, year, month) {
  const months = (year - calendar.year) * 12 + month - calendar.month;
  if (months === 0) return null;
  const lists = calendar.above.filter((part) => part instanceof HTMLSelectElement);
  if (year !== calendar.year) {
    const list = lists.find((other) => Number(valueOf(other)) === calendar.year);
    /** @param {HTMLOptionElement} option */
    const gap = (option) => Math.abs(Number(option.label) - year);
    const [nearest] = [...(list?.options ?? [])].sort((one, other) => gap(one) - gap(other));
    if (list && nearest && !nearest.selected) return { choose: [idOf(list), nearest.index] };
    const box = calendar.above.find(
      (part) => part instanceof HTMLInputElement && !part.readOnly && Number(part.value) === calendar.year,
    );
    if (box) return { type_year: idOf(box) };
  } else {
    for (const list of lists) {
      const option = [...list.options].find((other) => monthIn(other.label) === month);
      if (option) return { choose: [idOf(list), option.index] };
    }
  }
  const [byMonth, byYear] = calendarTurners(
    calendar.above,
    months > 0 ? /next|forward|right|weiter|suiv/i : /prev|back|left|zurück|préc/i,
  );
  const turner = (Math.abs(months) > 6 && byYear) || byMonth;
  return turner ? { click: idOf(turner) } : null;
}

/** @param {number} id @param {number} year @param {number} month */
function calendarState(id, year, month) {
  return inOnePass(() => {
    const field = elementOf(id);
    const calendar = field && openCalendar(field);
    if (!calendar) return null;
    /** @param {Element} day */
    const isOffered = (day) =>
      [day, day.parentElement ?? day].every(
        (part) =>
          !part.matches(":disabled,[aria-disabled=true]") && !/disabled|unavailable/.test(markupWords(part)),
      );
    const confirm = drawnQuery(calendar.popup, ANY_BUTTON).find(
      (button) => isSeen(button) && /^(ok|apply|done|confirm|select|set)$/i.test(pressableName(button)),
    );
    return {
      year: calendar.year,
      month: calendar.month,
      days: calendar.days.map((day) => (isOffered(day) ? idOf(day) : null)),
      step: stepTowards(calendar, year, month),
      confirm: confirm ? idOf(confirm) : null,
    };
  });
}

/** The button beside a date box that opens its calendar. @param {number} id */
function calendarButton(id) {
  return inOnePass(() => {
    const field = elementOf(id);
    const around = field && (frameAround(field) ?? drawnParent(field));
    if (!field || !around) return null;
    const own = sightOf(field).box;
    const reach = new DOMRect(own.x - 60, own.y, own.width + 200, own.height);
    const button = drawnQuery(around, "*").find((part) => {
      if (
        !isSeen(part) ||
        !boxesMeet(reach, sightOf(part).box) ||
        !(part.matches(ANY_PRESSABLE) || isClickable(part))
      )
        return false;
      const words = `${pressableName(part)} ${iconWords(part)}`;
      return /calendar|\bcal\b|pick|choose|select date/i.test(words) && !/clear|remove|close/i.test(words);
    });
    return button ? idOf(button) : null;
  });
}
