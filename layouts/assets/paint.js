// Shows a tree of dash.html components by editing the document in place. Dash would mount each of them
// anew, which is too slow for parts that follow a slider, and would drop the keyboard's focus.
(() => {
  const isgen = (window.isgen ??= {});

  function setAttributes(element, { children, disable_n_clicks, className, style, selected, ...others }) {
    const wanted = { ...others, ...(className && { class: className }) };
    for (const name of element.getAttributeNames()) if (!(name in wanted) && name !== "open") element.removeAttribute(name);
    for (const [name, value] of Object.entries(wanted)) {
      if (element.getAttribute(name) !== String(value)) element.setAttribute(name, value);
    }
    Object.assign(element.style, style);
    if (selected) element.selected = true;
    // What the user is typing stays.
    if (element.matches("input, textarea") && element !== document.activeElement) element.value = others.value ?? children;
  }

  isgen.element = (type, className, children, others) => ({ type, props: { className, children, ...others } });

  isgen.paint = (parent, children) => {
    const items = [children].flat().filter((item) => item != null);
    items.forEach((item, index) => {
      const name = item.type?.toUpperCase() ?? "#text";
      let node = parent.childNodes[index];
      if (node?.nodeName !== name) {
        node = parent.insertBefore(item.type ? document.createElement(name) : new Text(), node ?? null);
      }
      if (item.type) {
        setAttributes(node, item.props);
        isgen.paint(node, item.props.children);
      } else if (node.data !== item) {
        node.data = item;
      }
    });
    while (parent.childNodes.length > items.length) parent.lastChild.remove();
  };
})();
