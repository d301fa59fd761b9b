// Plays drawings that the real algorithms recorded. Nothing here knows about collision.
(() => {
  const THUMB_PX = 16;
  const SWIPE_PX = 6;
  const UNDER_THE_PICTURE_PX = 220;
  const isOurPage = document.head.querySelector("#cv-page") !== null;
  const clamp = (value, low, high) => Math.max(low, Math.min(value, high));
  const make = (tag, fields) => Object.assign(document.createElement(tag), fields);
  const least = (items, cost) => items.reduce((best, item) => (cost(item) < cost(best) ? item : best));

  async function unpack(text) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  function shadowOf(host) {
    // A browser makes it only for markup that was in the page from the start.
    if (!host.shadowRoot) host.attachShadow({ mode: "open" }).append(host.querySelector("template").content);
    return host.shadowRoot;
  }

  // A browser paints a slab behind a frame whose colour scheme is not that of its host.
  function suitTheHost() {
    const theme = isOurPage && document.querySelector(".cv-figure")?.dataset.clear;
    const { style } = document.documentElement;
    if (theme && window.frameElement) {
      style.color = parent.getComputedStyle(frameElement).color;
      style.colorScheme = frameElement.style.colorScheme = theme;
    } else if (theme && navigator.vendor.startsWith("Apple")) {
      // WebKit alone does not tell another site's frame the scheme. So any slab suits the figure.
      style.colorScheme = theme;
    }
  }

  function heightInView(element) {
    const { top, bottom } = element.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  }

  // On a page of ours, Left and Right go to the figure that the reader is looking at. Any other page keeps its keys.
  function ownerOf(event) {
    const [target] = event.composedPath();
    const focused = target.getRootNode().host;
    const isOnAControl = target.matches?.("input, button") && heightInView(target) > 0;
    if (!isOurPage || isOnAControl) return focused;
    const seen = (host) => heightInView(host) * (host === focused ? 1.5 : 1);
    const most = least([...document.querySelectorAll(".cv-figure")], (host) => -seen(host));
    return seen(most) > 0 && (most === focused || /^Arrow(Left|Right)$/.test(event.key)) ? most : undefined;
  }

  // Digits are all of one width, so texts that differ only in them need room only once.
  function keepRoom(shown, texts, fill) {
    const shapes = new Map(texts.map((text) => [JSON.stringify(text).replace(/\d/g, "0"), text]));
    for (const text of shapes.values()) {
      const spare = shown.parentNode.appendChild(make(shown.localName));
      spare.setAttribute("aria-hidden", true);
      fill(spare, text);
    }
  }

  const write = (element, text) => (element.textContent = text);
  const writeKey = (element, html) => (element.innerHTML = html);
  const writeCode = (element, lines) =>
    element.replaceChildren(
      ...lines.map(([text]) => make("span", { textContent: text, style: `--indent: ${/^[\d ]*/.exec(text)[0].length + 2}ch` })),
    );

  // A finger counts once it taps or goes sideways, as until then it may be scrolling the page.
  function onPointing(element, point) {
    let first, isHeld;
    element.addEventListener("pointerdown", (event) => {
      if (event.button) return;
      first = event;
      isHeld = event.pointerType !== "touch" || event.target.matches(".cv-handle");
      element.setPointerCapture(event.pointerId);
      if (isHeld) point(event, first);
    });
    element.addEventListener("pointermove", (event) => {
      if (!first) return;
      const across = Math.abs(event.clientX - first.clientX);
      isHeld ||= across > Math.max(SWIPE_PX, Math.abs(event.clientY - first.clientY));
      if (isHeld) point(event, first);
    });
    element.addEventListener("pointerup", (event) => {
      if (first && Math.abs(event.clientY - first.clientY) < SWIPE_PX) point(event, first);
      first = undefined;
    });
    element.addEventListener("pointercancel", () => (first = undefined));
  }

  function driveSlider(track) {
    const slider = track.querySelector("input");
    onPointing(track, (event) => {
      const { left, width } = slider.getBoundingClientRect();
      slider.value = Math.round(((event.clientX - left - THUMB_PX / 2) / (width - THUMB_PX)) * slider.max);
      slider.dispatchEvent(new Event("input", { bubbles: true }));
    });
  }

  // The frame of another take that shows the same moment.
  function counterpart({ frames: before, result }, index, { frames, result: ownResult }) {
    const was = before[index];
    if (index >= result) return ownResult;
    const stopsOf = (all, isAlike) => all.flatMap((frame, at) => (frame.stop && isAlike(frame) ? [at] : []));
    const { tick } = least(frames, (frame) => Math.abs(frame.tick - was.tick));
    for (const field of ["line", "phase", "tick"]) {
      const isAlike = (frame) => frame[field] === was[field];
      const old = stopsOf(before, (frame) => frame.tick === was.tick && isAlike(frame));
      const now = stopsOf(frames, (frame) => frame.tick === tick && isAlike(frame));
      if (now.length && was[field] !== null) return now[Math.min(old.indexOf(index), now.length - 1)];
    }
    return stopsOf(frames, () => true).find((at) => at >= (index / before.length) * frames.length) ?? frames.length - 1;
  }

  async function start(host) {
    const root = shadowOf(host);
    const part = (name) => root.querySelector(`.cv-${name}`);
    const data = await unpack(host.querySelector("script[type]").textContent);
    const { parts, takes, keys, listings, choices, sizes } = data;
    const chosen = choices.map((choice) => choice.opening);
    const rows = [...root.querySelectorAll(".cv-choice")];
    const [figure, scrub, stage] = [root.querySelector("figure"), part("scrub"), part("stage")];
    let take, stops, index, timer, listing, layout = 0, isTouched = false, isPointing = false, isDragging = false;

    const takeOf = (values) => takes[values.reduce((at, value, which) => at * choices[which].labels.length + value, 0)];
    const stopIndex = () => stops.findIndex((stop) => stop >= index);

    const placeOf = (frame, stop, last) => (frame.tick === null ? `${stop} / ${last}` : `${data.tick_word} ${frame.tick}`);

    function show(wanted) {
      index = wanted;
      const frame = take.frames[index];
      part("picture").setAttribute("viewBox", `0 0 ${sizes[layout].join(" ")}`);
      part("picture").innerHTML = frame.parts[layout].map((number) => parts[number]).join("");
      part("picture").setAttribute("aria-label", take.alt ?? frame.sentence);
      write(part("sentence"), frame.sentence);
      write(part("caption"), frame.caption);
      writeKey(part("key"), keys[frame.keys[layout]]);
      if (listing !== listings[frame.listing]) writeCode(part("code"), (listing = listings[frame.listing]));
      listing.forEach(([, name], row) => {
        part("code").children[row].classList.toggle("cv-lit", name !== "" && name === frame.line);
      });
      scrub.value = stopIndex();
      const place = placeOf(frame, scrub.value, scrub.max);
      part("place").textContent = place;
      scrub.setAttribute("aria-valuetext", place);
    }

    // Only what the reader stops at counts, and not what playing or a drag passes over.
    function checkGoal() {
      if (isDragging || !take.frames[index].is_goal) return;
      part("goal").classList.add("cv-reached");
      write(part("goal"), data.reached);
    }

    // Playing

    function setPlaying(playing) {
      clearTimeout(timer);
      timer = playing ? setTimeout(advance, take.frames[index].ms) : undefined;
      part("play").textContent = playing ? "Pause" : "Play";
      // A screen reader could not keep up with it.
      part("sentence").setAttribute("aria-live", playing ? "off" : "polite");
    }

    function advance() {
      show(take.frames.findIndex((frame, at) => at > index && frame.ms));
      setPlaying(index < take.frames.length - 1);
      if (isTouched && timer === undefined) checkGoal();
    }

    function seek(stop) {
      setPlaying(false);
      show(stops[clamp(stop, 0, stops.length - 1)]);
      checkGoal();
    }

    function togglePlay() {
      if (timer !== undefined) return seek(stopIndex());
      if (index >= take.result) show(0);
      setPlaying(stops.length > 1);
    }

    const landings = {
      phase: (frame, before) => frame.phase !== before?.phase || frame.tick !== before?.tick,
      tick: (frame, before, after) => frame.tick !== after?.tick,
      event: (frame) => frame.mark,
    };

    function skip(unit, by) {
      const frameAt = (stop) => take.frames[stops[stop]];
      let stop = stopIndex() + by;
      while (unit && frameAt(stop) && !landings[unit](frameAt(stop), frameAt(stop - 1), frameAt(stop + 1))) stop += by;
      seek(stop);
    }

    // Choosing a variant

    function showTake() {
      const before = take;
      // One who changes a figure as it plays wants to see what comes of it.
      if (before) index = timer === undefined ? stops[stopIndex()] : before.result;
      take = takeOf(chosen);
      stops = take.frames.flatMap((frame, number) => (frame.stop ? [number] : []));
      rows.forEach((row, which) => {
        const label = choices[which].labels[chosen[which]];
        const inputs = row.querySelectorAll("input");
        if (inputs[0].type === "radio") return (inputs[chosen[which]].checked = true);
        inputs[0].value = chosen[which];
        inputs[0].setAttribute("aria-valuetext", label);
        row.querySelector("output").textContent = label;
      });
      scrub.max = stops.length - 1;
      part("marks").replaceChildren(
        ...stops.flatMap((at, stop) => {
          const { mark, sentence } = take.frames[at];
          const style = `left:${(100 * stop) / scrub.max}%;background:var(--${mark})`;
          return mark ? [make("i", { style, title: sentence })] : [];
        }),
      );
      showHandles();
      show(before ? counterpart(before, index, take) : take.opening);
      setPlaying(false);
    }

    function choose(which, value) {
      if (chosen[which] === value) return;
      chosen[which] = value;
      showTake();
      checkGoal();
    }

    // Dragging in the picture

    const handles = choices.flatMap(({ is_dragged }, which) =>
      is_dragged ? [{ which, knob: stage.appendChild(make("div", { className: "cv-handle" })) }] : [],
    );
    const placesOf = ({ which }) =>
      choices[which].labels.flatMap((_, value) => {
        const [x, y, ...from] = takeOf(chosen.map((own, at) => (at === which ? value : own))).handles[layout][which] ?? [];
        return x === undefined ? [] : [{ which, value, x, y, from }];
      });

    function showHandles() {
      const [width, height] = sizes[layout];
      const guides = handles.flatMap((handle) => {
        const places = placesOf(handle);
        const { x, y, from } = places.find(({ value }) => value === chosen[handle.which]) ?? {};
        if ((handle.knob.hidden = !from)) return [];
        handle.knob.style = `left:${(100 * x) / width}%;top:${(100 * y) / height}%`;
        const line = from.length ? `<path d="M${from.join(" ")}L${x} ${y}" stroke-dasharray="3 2"/>` : "";
        return [line, ...places.map((place) => `<circle cx="${place.x}" cy="${place.y}" r="1.3" opacity=".55"/>`)];
      });
      part("guides").setAttribute("viewBox", `0 0 ${width} ${height}`);
      part("guides").innerHTML = guides.join("");
    }

    function nearest(event, among) {
      const { left, top, width } = stage.getBoundingClientRect();
      const scale = sizes[layout][0] / width;
      const [x, y] = [(event.clientX - left) * scale, (event.clientY - top) * scale];
      return least(among.flatMap(placesOf), (place) => Math.hypot(place.x - x, place.y - y));
    }

    if (handles.length) {
      let held;
      stage.classList.add("cv-draggable");
      stage.addEventListener("pointerdown", (event) => {
        const shown = handles.filter(({ knob }) => !knob.hidden);
        held = shown.find(({ knob }) => knob === event.target) ?? shown.find(({ which }) => which === nearest(event, shown).which);
      });
      onPointing(stage, (event) => held && choose(held.which, nearest(event, [held]).value));
    }

    // Keys and buttons

    const unitOf = (unit) => (root.querySelector(`[data-unit=${unit}]`) ? unit : undefined);
    const actions = {
      ArrowLeft: (event) => skip(event.shiftKey ? unitOf("tick") : undefined, -1),
      ArrowRight: (event) => skip(event.shiftKey ? unitOf("tick") : undefined, 1),
      ...(unitOf("phase") && { ArrowUp: () => skip("phase", -1), ArrowDown: () => skip("phase", 1) }),
      Home: () => seek(0),
      End: () => seek(stops.length),
      " ": togglePlay,
    };
    addEventListener(
      "keydown",
      (event) => {
        isPointing = false;
        if (!actions[event.key] || event.altKey || event.ctrlKey || event.metaKey || ownerOf(event) !== host) return;
        isTouched = true;
        // A choice that was reached with Tab keeps its arrows, and a button its space bar.
        if (root.activeElement?.closest(event.key === " " ? "button" : ".cv-choice")) return;
        event.preventDefault();
        actions[event.key](event);
      },
      { capture: true },
    );
    // After a click, the arrows step the figure and do not work the control.
    figure.addEventListener("pointerdown", () => (isPointing = isDragging = true), { capture: true });
    for (const kind of ["pointerup", "pointercancel"]) {
      addEventListener(kind, () => {
        const hasStopped = isDragging && timer === undefined;
        isDragging = false;
        if (hasStopped) checkGoal();
      });
    }
    figure.addEventListener("click", () => setTimeout(() => (isPointing = false)));
    figure.addEventListener("focusin", () => isPointing && figure.focus({ preventScroll: true }));
    for (const button of root.querySelectorAll("button")) {
      const { unit, by } = button.dataset;
      button.addEventListener("click", by ? () => skip(unit, +by) : togglePlay);
    }
    root.querySelectorAll(".cv-track").forEach(driveSlider);
    scrub.addEventListener("input", () => seek(+scrub.value));
    rows.forEach((row, which) => row.addEventListener("input", (event) => choose(which, +event.target.value)));
    for (const kind of ["pointerup", "input", "click"]) figure.addEventListener(kind, () => (isTouched = true));

    const frames = takes.flatMap((each) => each.frames);

    function fit() {
      // In a low window or frame the picture gives way, so that the controls are seen with it.
      const widestOf = ([width, height]) => ((innerHeight - UNDER_THE_PICTURE_PX) * width) / height;
      const before = stage.style.maxWidth ? layout : undefined;
      stage.style.maxWidth = "";
      layout = stage.clientWidth < data.narrow_below ? sizes.length - 1 : 0;
      stage.style.maxWidth = `${Math.max(widestOf(sizes[layout]), layout ? sizes[layout][0] + 20 : data.narrow_below)}px`;
      // Making the key's room again shortens the page for a moment, at which WebKit scrolls it.
      if (layout === before) return;
      part("under").replaceChildren(part("key"));
      keepRoom(part("key"), [...new Set(frames.map((frame) => keys[frame.keys[layout]]))], writeKey);
      showHandles();
      show(index);
    }

    for (const name of ["sentence", "caption"]) keepRoom(part(name), frames.map((frame) => frame[name]), write);
    keepRoom(part("code"), listings, writeCode);
    const most = Math.max(...takes.map((each) => each.frames.filter((frame) => frame.stop).length - 1));
    part("place").dataset.widest = least(frames.map((frame) => placeOf(frame, most, most)), (place) => -place.length);
    write(part("goal"), data.not_yet);
    part("goal").hidden = !frames.some((frame) => frame.is_goal);
    showTake();
    fit();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(part("inside"));
    part("transport").hidden = frames.length === takes.length;
    part("controls").hidden = false;
    if (data.plays && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      const watcher = new IntersectionObserver(
        (entries) => {
          if (!entries.some((entry) => entry.isIntersecting)) return;
          watcher.disconnect();
          if (isTouched) return;
          show(0);
          setPlaying(stops.length > 1);
        },
        { threshold: 0.6 },
      );
      watcher.observe(stage);
    }
    host.dataset.state = "ready";
  }

  suitTheHost();
  for (const host of document.querySelectorAll(".cv-figure:not([data-state])")) {
    host.dataset.state = "starting";
    start(host);
  }
})();
