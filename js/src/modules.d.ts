// `scripts/bundle.js` supplies these for each platform.
declare module "#main-module" {
  export default function load(): WebAssembly.Module;
}

declare module "#mail-module" {
  export default function load(): WebAssembly.Module;
}
