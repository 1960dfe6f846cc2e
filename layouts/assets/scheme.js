// Mantine's switch does not report it when the system turns light or dark, which would leave the figures behind.
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () =>
  setTimeout(() => {
    window.isgen.set("scheme", { computedColorScheme: document.documentElement.dataset.mantineColorScheme });
  }),
);
