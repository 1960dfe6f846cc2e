// A new job's card goes on top of the list, so the page that asked for the job scrolls back there.
// The list's tab may still be hidden, and a hidden list cannot be scrolled.
isgen.showNewestJob = () => {
  const list = document.getElementById("jobs")?.closest(".section");
  if (!list) return;
  const observer = new ResizeObserver(() => {
    if (!list.clientHeight) return;
    list.scrollTo(0, 0);
    observer.disconnect();
  });
  observer.observe(list);
};
