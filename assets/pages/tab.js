// The page of `warplens --browser`. It only shows frames and sends input: app/browser is the other end.

const room = document.querySelector("#room");
const canvas = document.querySelector("canvas");
const keyboard = document.querySelector("textarea");
const notice = document.querySelector("#notice");
const painter = canvas.getContext("2d", { alpha: false });
const token = new URLSearchParams(location.search).get("token");
const tab = crypto.randomUUID();

/** @type {WebSocket} */
let link;
/** The latest state message: the cursor, the caret, the limits and this page's sentences. */
let state = {};
let hasConnected = false;
let isReplaced = false;
let noticeTimer = 0;
/** @type {?function(string): void} Completes a copy that the keys have begun. */
let finishCopy = null;
let isCopying = false;
/** What an input method has just typed, and may yet replace. */
let lastTyped = "";
let heldButtons = 0;
/** @type {Array<{number: number, messages: Array<string|ArrayBuffer>}>} Events that warplens has yet to confirm. */
let unheard = [];
let events = 0;
let silenceTimer = 0;

/** @param {object} message */
function send(message) {
  if (link.readyState === WebSocket.OPEN) link.send(JSON.stringify(message));
}

/**
 * For what must not be lost with the link. It is sent again over the next one.
 * @param {object} message @param {Array<string|ArrayBuffer>} files The messages that lead up to a drop.
 */
function sendSurely(message, files = []) {
  const isOpen = link.readyState === WebSocket.OPEN;
  // What is tried on a picture that is known to be dead would only surprise later. Text and files are worth keeping.
  const isWorthKeeping = files.length > 0 || (state.caret && message.type !== "buttons");
  if (isReplaced || (!isOpen && !isWorthKeeping)) return;
  const number = ++events;
  const messages = [...files, JSON.stringify({ ...message, number })];
  unheard.push({ number, messages });
  if (isOpen) messages.forEach((part) => link.send(part));
  // A link through ssh can die without closing.
  if (unheard.length === 1 && files.length === 0) silenceTimer = setTimeout(() => tell(state.lost, true), 5000);
}

/** @param {string} text @param {boolean} isAway Whether the picture is out of date. The notice then stays. */
function tell(text, isAway) {
  clearTimeout(noticeTimer);
  notice.textContent = text;
  notice.hidden = !text;
  notice.onclick = null;
  room.classList.toggle("away", isAway);
  if (text && !isAway) noticeTimer = setTimeout(() => tell("", false), 6000);
}

// Frames.

/** @param {ArrayBuffer} message A line of JSON, and a picture of the tiles that it lists. */
async function decodePatch(message) {
  const bytes = new Uint8Array(message);
  const end = bytes.indexOf(10);
  const patch = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end)));
  patch.picture = await createImageBitmap(new Blob([bytes.subarray(end + 1)]), { colorSpaceConversion: "none" });
  return patch;
}

/** @param {{width: number, height: number, tile: number, runs: number[][], picture: ImageBitmap}} patch */
function drawPatch({ width, height, tile, runs, picture }) {
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  fitCanvas();
  let along = 0;
  for (const [column, row, count] of runs) {
    const [x, y] = [along % picture.width, Math.floor(along / picture.width) * tile];
    painter.drawImage(picture, x, y, count * tile, tile, column * tile, row * tile, count * tile, tile);
    along += count * tile;
  }
  picture.close();
}

/** One pixel of the frame is one pixel of the screen. */
function fitCanvas() {
  canvas.style.width = `${canvas.width / devicePixelRatio}px`;
  canvas.style.height = `${canvas.height / devicePixelRatio}px`;
}

function sendSize() {
  const density = devicePixelRatio;
  send({ type: "size", x: Math.round(room.clientWidth * density), y: Math.round(room.clientHeight * density), density });
}

/** The density changes when the window moves to another screen, which resizes nothing. */
function watchDensity() {
  matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", watchDensity, { once: true });
  sendSize();
}

// The link.

const receivers = {
  state(next) {
    if (next.full_screen && !state.full_screen) document.documentElement.requestFullscreen().catch(console.info);
    if (!next.full_screen && state.full_screen && document.fullscreenElement) document.exitFullscreen();
    state = next;
    room.style.cursor = state.cursor;
    followCaret();
    if (!state.caret) return;
    const [x, y, height] = state.caret.map((pixels) => pixels / devicePixelRatio);
    Object.assign(keyboard.style, { left: `${x}px`, top: `${y}px`, height: `${height}px`, fontSize: `${0.75 * height}px` });
  },
  heard({ number }) {
    unheard = unheard.filter((event) => event.number > number);
    clearTimeout(silenceTimer);
    if (room.classList.contains("away")) tell("", false);
  },
  copy({ text }) {
    if (finishCopy) finishCopy(text);
    else navigator.clipboard.writeText(text).catch(() => copyOnClick(text));
    finishCopy = null;
  },
  download({ file, name }) {
    const href = `/saved?${new URLSearchParams({ token, file })}`;
    Object.assign(document.createElement("a"), { href, download: name }).click();
  },
  notice: ({ text }) => tell(text, false),
  replaced({ text }) {
    isReplaced = true;
    clearTimeout(silenceTimer);
    tell(text, true);
  },
};

function connect() {
  const query = new URLSearchParams(hasConnected ? { token, tab, again: 1 } : { token, tab });
  const socket = new WebSocket(`ws://${location.host}/link?${query}`);
  let drawing = Promise.resolve();
  link = Object.assign(socket, { binaryType: "arraybuffer" });
  socket.onopen = () => {
    hasConnected = true;
    tell("", false);
    sendSize();
    for (const { messages } of unheard) messages.forEach((part) => socket.send(part));
  };
  socket.onclose = () => {
    if (isReplaced) return;
    tell(state.lost, true);
    setTimeout(connect, 1000);
  };
  socket.onmessage = ({ data }) => {
    if (typeof data === "string") {
      const message = JSON.parse(data);
      receivers[message.type](message);
      return;
    }
    // Patches are decoded side by side, and drawn in order. If one fails, a new link starts with a whole frame.
    const decoding = decodePatch(data);
    drawing = drawing
      .then(async () => {
        const patch = await decoding;
        if (link !== socket) return;
        drawPatch(patch);
        send({ type: "drawn" });
      })
      .catch(() => socket.close());
  };
}

// The pointer.

/** @param {MouseEvent|KeyboardEvent} event */
function modifiersOf(event) {
  // Windows reports AltGr, which types { and [ on many layouts, as Ctrl with Alt.
  const isAltGr = event.getModifierState("AltGraph");
  return { control: (event.ctrlKey || event.metaKey) && !isAltGr, shift: event.shiftKey, alt: event.altKey && !isAltGr };
}

/** @param {PointerEvent} event While one button is down, a change of another comes as a move. */
function sendPointer(event) {
  const [x, y] = [event.clientX, event.clientY].map((length) => Math.floor(length * devicePixelRatio));
  const buttons = event.buttons & 7;
  if (buttons === heldButtons) send({ type: "move", x, y, ...modifiersOf(event) });
  else sendSurely({ type: "buttons", x, y, buttons, ...modifiersOf(event) });
  heldButtons = buttons;
}

function sendLeave() {
  heldButtons = 0;
  send({ type: "leave" });
}

// A pointermove waits for the browser's next frame.
const pointerMove = "onpointerrawupdate" in room ? "pointerrawupdate" : "pointermove";
for (const type of [pointerMove, "pointerup"]) room.addEventListener(type, sendPointer);
room.addEventListener("pointerdown", (event) => {
  room.setPointerCapture(event.pointerId);
  // This ends a letter that is being composed, before the caret moves.
  keyboard.blur();
  followCaret();
  sendPointer(event);
});
for (const type of ["pointerleave", "pointercancel"]) room.addEventListener(type, sendLeave);
window.addEventListener("blur", () => {
  isCopying = false; // Another program may now fill the clipboard.
  sendLeave();
});
window.addEventListener("focus", followCaret);
for (const type of ["mousedown", "contextmenu", "dragover"]) room.addEventListener(type, (event) => event.preventDefault());
room.addEventListener("wheel", (event) => {
  event.preventDefault();
  const notch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? -100 : -3;
  send({ type: "wheel", x: event.deltaX / notch, y: event.deltaY / notch, ...modifiersOf(event) });
}, { passive: false });

// The keyboard and the clipboard.

/** Safari takes a copy only during the keystroke, so it gets a promise of the text. With nothing selected, none comes. */
function beginCopy() {
  const text = new Promise((resolve) => {
    finishCopy = (copied) => resolve(new Blob([copied], { type: "text/plain" }));
  });
  isCopying = true;
  navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]).then(() => (isCopying = false), console.info);
}

/** Safari refuses a copy that a button in the window has made, since it comes after the click. */
function copyOnClick(text) {
  tell(state.click_to_copy, false);
  notice.onclick = () => {
    navigator.clipboard.writeText(text).catch(console.info);
    tell("", false);
    followCaret();
  };
}

/** Outside a text field the input method is off, so that letters work as keys. */
function followCaret() {
  if (state.caret) keyboard.focus();
  else keyboard.blur();
}

window.addEventListener("keydown", (event) => {
  const modifiers = modifiersOf(event);
  const letter = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.replace("Key", "");
  const isPaste = (modifiers.control && letter === "V") || (event.shiftKey && event.key === "Insert");
  const isBrowsers = (modifiers.control && ["R", "L", "Tab"].includes(letter)) || ["F11", "F12"].includes(event.key);
  const isComposed = event.isComposing || event.keyCode === 229 || event.key === "Dead";
  if (isPaste || isBrowsers || isComposed || isReplaced) return;
  event.preventDefault();
  if (["Control", "Shift", "Alt", "Meta", "AltGraph"].includes(event.key)) return;
  const copying = modifiers.control && ["C", "X"].includes(letter);
  if (copying) beginCopy();
  lastTyped = "";
  const text = [...event.key].length === 1 && !modifiers.control ? event.key : "";
  sendSurely({ type: "key", code: event.code, key: event.key, repeat: event.repeat, copying, text, ...modifiers });
});

keyboard.addEventListener("compositionupdate", ({ data }) => {
  keyboard.classList.add("composing");
  keyboard.style.width = `${[...data].length}em`;
});
keyboard.addEventListener("compositionend", ({ data }) => {
  keyboard.classList.remove("composing");
  if (data) sendSurely({ type: "text", text: data });
});
// The field is emptied only here, since an input method may be reading it at any other time.
keyboard.addEventListener("blur", () => (keyboard.value = lastTyped = ""));
keyboard.addEventListener("input", ({ inputType, data }) => {
  keyboard.scrollLeft = keyboard.scrollWidth;
  // In Safari the Korean input method composes nothing. It types a letter, and replaces that as the syllable grows.
  const replaces = inputType === "insertReplacementText" && lastTyped && data !== lastTyped;
  if (replaces) sendSurely({ type: "key", key: "Backspace" });
  if (!data || !(replaces || inputType === "insertText")) return;
  sendSurely({ type: "text", text: data });
  lastTyped = data;
});

document.addEventListener("paste", (event) => {
  event.preventDefault();
  const message = { type: "paste", copying: isCopying, text: event.clipboardData.getData("text/plain") };
  if (!message.text && !isCopying) sendFiles([...event.clipboardData.files].map((file) => [file.name, file]));
  else if (new Blob([JSON.stringify(message)]).size + 64 > state.longest_message) tell(state.large_paste, false);
  else sendSurely(message);
});

// A browser keeps the Esc that ends the full screen to itself.
document.addEventListener("fullscreenchange", () => {
  if (state.full_screen && !document.fullscreenElement) send({ type: "key", key: "Escape" });
});

// Dropped files.

/** @param {FileSystemEntry} entry Yields each file in it, as its path and the File. Hidden ones, as .git, stay out. */
async function* filesIn(entry) {
  if (entry.isFile) {
    yield [entry.fullPath.slice(1), await new Promise((resolve, reject) => entry.file(resolve, reject))];
    return;
  }
  const reader = entry.createReader();
  for (;;) {
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (entries.length === 0) return;
    for (const inner of entries) if (!inner.name.startsWith(".")) yield* filesIn(inner);
  }
}

/** @param {Array<[string, File]>} files */
async function sendFiles(files) {
  const size = files.reduce((sum, [, file]) => sum + file.size, 0);
  if (files.length > state.most_files || size > state.most_bytes) return tell(state.large_drop, false);
  const messages = [];
  for (const [name, file] of files) {
    const bytes = await file.arrayBuffer();
    messages.push(JSON.stringify({ type: "file", name }));
    for (let at = 0; at < bytes.byteLength; at += state.longest_message) {
      messages.push(bytes.slice(at, at + state.longest_message));
    }
  }
  if (messages.length > 0) sendSurely({ type: "drop" }, messages);
}

room.addEventListener("drop", async (event) => {
  event.preventDefault();
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  const files = [];
  try {
    for (const entry of entries) {
      for await (const file of filesIn(entry)) if (files.push(file) > state.most_files) break;
    }
    await sendFiles(files);
  } catch (error) {
    tell(error.message, false);
  }
});

connect();
watchDensity();
new ResizeObserver(sendSize).observe(room);
