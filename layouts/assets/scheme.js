// Mantine applies the colour scheme only once it has loaded, which would flash white.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const chosen = localStorage.getItem("mantine-color-scheme-value") ?? "auto";
  root.mantineColorScheme = chosen !== "auto" ? chosen : system.matches ? "dark" : "light";

  // Its switch does not report it when the system turns light or dark, which would leave the figures behind.
  const report = () => dash_clientside.set_props("scheme", { computedColorScheme: root.mantineColorScheme });
  system.addEventListener("change", () => setTimeout(report));
}
