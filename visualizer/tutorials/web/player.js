// Plays drawings that the real algorithms recorded. Nothing here knows about collision.
(() => {
  const THUMB_PX = 16;
  const SWIPE_PX = 6;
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
    track.addEventListener("click", () => slider.focus({ preventScroll: true }));
  }

  // The frame of another take that shows the same moment.
  function counterpart(before, index, frames) {
    const was = before[index];
    if (index === before.length - 1) return frames.length - 1;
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
    const data = await unpack(host.querySelector("script").textContent);
    const { parts, takes, listings, choices, sizes } = data;
    const chosen = choices.map((choice) => choice.opening);
    const rows = [...root.querySelectorAll(".cv-choice")];
    const [figure, scrub, stage] = [root.querySelector("figure"), part("scrub"), part("stage")];
    let take, stops, index, timer, listing, layout = 0, isTouched = false;

    const takeOf = (values) => takes[values.reduce((at, value, which) => at * choices[which].labels.length + value, 0)];
    const stopIndex = () => stops.findIndex((stop) => stop >= index);

    function show(wanted) {
      index = wanted;
      const frame = take.frames[index];
      part("picture").setAttribute("viewBox", `0 0 ${sizes[layout].join(" ")}`);
      part("picture").innerHTML = frame.parts[layout].map((number) => parts[number]).join("");
      part("picture").setAttribute("aria-label", take.alt ?? frame.sentence);
      part("sentence").textContent = frame.sentence;
      root.querySelector("figcaption").textContent = frame.caption;
      if (listing !== listings[frame.listing]) {
        listing = listings[frame.listing];
        part("code").replaceChildren(...listing.map(([textContent]) => make("span", { textContent })));
      }
      listing.forEach(([, name], row) => {
        part("code").children[row].classList.toggle("cv-lit", name !== "" && name === frame.line);
      });
      scrub.value = stopIndex();
      const place = frame.tick === null ? `${scrub.value} / ${scrub.max}` : `tick ${frame.tick}`;
      part("place").textContent = place;
      scrub.setAttribute("aria-valuetext", place);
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
    }

    function seek(stop) {
      setPlaying(false);
      show(stops[clamp(stop, 0, stops.length - 1)]);
    }

    function togglePlay() {
      if (timer !== undefined) return seek(stopIndex());
      if (index === take.frames.length - 1) show(0);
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
      if (before) seek(stopIndex());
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
      show(before ? counterpart(before.frames, index, take.frames) : take.opening);
    }

    function choose(which, value) {
      if (chosen[which] === value) return;
      chosen[which] = value;
      showTake();
    }

    // Dragging in the picture

    const handles = choices.flatMap(({ is_dragged }, which) =>
      is_dragged ? [{ which, knob: stage.appendChild(make("div", { className: "cv-handle" })) }] : [],
    );
    const placesOf = ({ which }) =>
      choices[which].labels.map((_, value) => {
        const [x, y, ...from] = takeOf(chosen.map((own, at) => (at === which ? value : own))).handles[layout][which];
        return { which, value, x, y, from };
      });

    function showHandles() {
      const [width, height] = sizes[layout];
      const guides = handles.flatMap((handle) => {
        const places = placesOf(handle);
        const { x, y, from } = places[chosen[handle.which]];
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
        const { which } = nearest(event, handles);
        held = handles.find(({ knob }) => knob === event.target) ?? handles.find((handle) => handle.which === which);
      });
      onPointing(stage, (event) => choose(held.which, nearest(event, [held]).value));
    }

    // Keys and buttons

    const unitOf = (unit) => (root.querySelector(`[data-unit=${unit}]`) ? unit : undefined);
    const keys = {
      ArrowLeft: (event) => skip(event.shiftKey ? unitOf("tick") : undefined, -1),
      ArrowRight: (event) => skip(event.shiftKey ? unitOf("tick") : undefined, 1),
      ...(unitOf("phase") && { ArrowUp: () => skip("phase", -1), ArrowDown: () => skip("phase", 1) }),
      Home: () => seek(0),
      End: () => seek(stops.length),
      " ": togglePlay,
    };
    figure.addEventListener("keydown", (event) => {
      // A choice keeps its arrows, and a button its space bar.
      const isTaken = event.target.closest(event.key === " " ? "button" : ".cv-choice");
      if (keys[event.key] && !(isTaken || event.altKey || event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        keys[event.key](event);
      }
    });
    for (const button of root.querySelectorAll("button")) {
      const { unit, by } = button.dataset;
      button.addEventListener("click", by ? () => skip(unit, +by) : togglePlay);
    }
    root.querySelectorAll(".cv-track").forEach(driveSlider);
    scrub.addEventListener("input", () => seek(+scrub.value));
    rows.forEach((row, which) => row.addEventListener("input", (event) => choose(which, +event.target.value)));
    for (const kind of ["pointerup", "keydown"]) figure.addEventListener(kind, () => (isTouched = true));

    function fit() {
      layout = stage.clientWidth < data.narrow_below ? sizes.length - 1 : 0;
      showHandles();
      show(index);
    }

    showTake();
    fit();
    new ResizeObserver(() => requestAnimationFrame(fit)).observe(host);
    part("transport").hidden = takes.every(({ frames }) => frames.length < 2);
    part("controls").hidden = false;
    if (data.plays && !matchMedia("(prefers-reduced-motion: reduce)").matches) {
      const watcher = new IntersectionObserver(
        (entries) => {
          if (!entries.some((entry) => entry.isIntersecting)) return;
          watcher.disconnect();
          if (isTouched) return;
          seek(0);
          togglePlay();
        },
        { threshold: 0.6 },
      );
      watcher.observe(stage);
    }
    host.dataset.state = "ready";
  }

  for (const host of document.querySelectorAll("collision-figure:not([data-state])")) {
    host.dataset.state = "starting";
    start(host);
  }
})();
