const browserNames = [
  "Blob", "ClipboardItem", "ResizeObserver", "TextDecoder", "URLSearchParams", "WebSocket", "WheelEvent", "clearTimeout",
  "console", "createImageBitmap", "crypto", "devicePixelRatio", "document", "location", "matchMedia", "navigator",
  "setTimeout", "window",
];
const rules = [
  "eqeqeq", "no-const-assign", "no-dupe-keys", "no-eval", "no-implied-eval", "no-shadow", "no-undef", "no-unreachable",
  "no-unused-vars", "no-var", "prefer-const",
];

export default [{
  languageOptions: { globals: Object.fromEntries(browserNames.map((name) => [name, "readonly"])) },
  rules: Object.fromEntries(rules.map((rule) => [rule, "error"])),
}];
