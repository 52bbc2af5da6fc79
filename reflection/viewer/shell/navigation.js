// What Streamlit's navigation leaves out. This runs again with each page, and takes hold once.
if (!window.reflectionNavigation) {
  window.reflectionNavigation = true;
  const push = history.pushState.bind(history);
  let leaving = null; // the path of the page on which a link was last clicked
  // A link to another page first pushes its query onto this page's path, so Back would land there and lose this page's own query.
  let isHalfway = false;
  history.pushState = (state, title, address) => {
    const stays = new URL(address, location.href).pathname === leaving;
    if (isHalfway && !stays) history.replaceState(state, title, address);
    else push(state, title, address);
    isHalfway = stays;
    if (!stays) leaving = null;
  };
  addEventListener("click", (event) => {
    const link = event.target.closest?.("a[href]");
    [leaving, isHalfway] = [link?.matches("[data-testid=stPageLink-NavLink]") ? location.pathname : null, false];
    // The open page's own link does nothing, though a run or an experiment fills that page.
    const isOwn = link?.matches("[data-testid=stTopNavLink], [data-testid=stSidebarNavLink]") && new URL(link.href).pathname === location.pathname;
    if (isOwn && location.search && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      push(null, "", location.pathname);
      dispatchEvent(new PopStateEvent("popstate"));
    }
  }, true);
  // A dialog hears Escape only while it has the focus, which a button loses while it prepares its download.
  addEventListener("keydown", (event) => {
    if (event.key === "Escape" && event.target === document.body) document.querySelector("[role=dialog] button[aria-label=Close]")?.click();
  });
}
