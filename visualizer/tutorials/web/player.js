// Plays drawings that the real algorithms recorded. Nothing here knows about collision.
(() => {
  const PLAY = "M4 2l10 6-10 6z";
  const PAUSE = "M3 2h4v12H3zM9 2h4v12H9z";

  async function unpack(text) {
    const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream).json();
  }

  async function start(figure) {
    const part = (name) => figure.querySelector(`.cv-${name}`);
    const { parts, takes } = await unpack(figure.querySelector("script").textContent);
    const sliders = [...figure.querySelectorAll(".cv-slider input")];
    const scrub = part("scrub");
    let take, stops, index, timer;

    const stopIndex = () => stops.findIndex((stop) => stop >= index);

    function show(wanted) {
      index = wanted;
      const frame = take.frames[index];
      part("picture").innerHTML = frame.parts.map((number) => parts[number]).join("");
      part("sentence").textContent = frame.sentence;
      figure.querySelector("figcaption").textContent = frame.caption;
      take.code.forEach(([, name], row) => {
        part("code").children[row].classList.toggle("cv-lit", name !== "" && name === frame.line);
      });
      scrub.value = stopIndex();
      const place = frame.tick === null ? `${scrub.value} / ${scrub.max}` : `tick ${frame.tick}`;
      part("place").textContent = place;
    }

    function setPlaying(playing) {
      clearTimeout(timer);
      timer = playing ? setTimeout(advance, take.frames[index].ms) : undefined;
      part("play").setAttribute("aria-label", playing ? "Pause" : "Play");
      part("play").querySelector("path").setAttribute("d", playing ? PAUSE : PLAY);
      // A screen reader could not keep up with it.
      part("sentence").setAttribute("aria-live", playing ? "off" : "polite");
    }

    function advance() {
      show(index + 1);
      setPlaying(index < take.frames.length - 1);
    }

    function seek(stop) {
      setPlaying(false);
      show(stops[Math.max(0, Math.min(stop, stops.length - 1))]);
    }

    function togglePlay() {
      if (timer !== undefined) return seek(stopIndex());
      if (index === take.frames.length - 1) show(0);
      setPlaying(stops.length > 1);
    }

    function chooseTake() {
      const share = take && stops.length > 1 ? stopIndex() / (stops.length - 1) : 1;
      const isFirst = take === undefined;
      const wasAtOpening = isFirst || index === take.opening;
      take = takes[sliders.reduce((at, slider) => at * (+slider.max + 1) + +slider.value, 0)];
      stops = take.frames.flatMap((frame, number) => (frame.stop ? [number] : []));
      for (const slider of sliders) {
        const label = JSON.parse(slider.dataset.labels)[slider.value];
        slider.nextElementSibling.textContent = label;
        slider.setAttribute("aria-valuetext", label);
      }
      const rows = take.code.map(([text]) =>
        Object.assign(document.createElement("span"), { textContent: text }),
      );
      part("code").replaceChildren(...rows);
      scrub.max = stops.length - 1;
      part("transport").hidden = stops.length < 2;
      seek(wasAtOpening ? stops.indexOf(take.opening) : Math.round(share * (stops.length - 1)));
    }

    const keys = {
      ArrowLeft: () => seek(stopIndex() - 1),
      ArrowRight: () => seek(stopIndex() + 1),
      Home: () => seek(0),
      End: () => seek(stops.length),
      " ": togglePlay,
    };
    figure.addEventListener("keydown", (event) => {
      // A slider keeps its arrows, and a button its space bar.
      const owner = event.key === " " ? "BUTTON" : "INPUT";
      const isTaken = event.target.tagName === owner || event.altKey || event.ctrlKey || event.metaKey;
      if (keys[event.key] && !isTaken) {
        event.preventDefault();
        keys[event.key]();
      }
    });
    part("back").addEventListener("click", keys.ArrowLeft);
    part("forward").addEventListener("click", keys.ArrowRight);
    part("play").addEventListener("click", togglePlay);
    scrub.addEventListener("input", () => seek(+scrub.value));
    for (const slider of sliders) slider.addEventListener("input", chooseTake);
    chooseTake();
    part("sliders").hidden = sliders.length === 0;
    figure.dataset.state = "ready";
  }

  for (const figure of document.querySelectorAll(".cv-figure:not([data-state])")) {
    figure.dataset.state = "starting";
    start(figure);
  }
})();
