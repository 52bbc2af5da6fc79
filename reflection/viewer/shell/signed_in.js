// Takes the page off the screen once its sign-in has ended, be it in another tab.
(address) => {
  if (window.rsSignInWatch) return;
  let leftAt = 0; // a reload would cut short the way to the provider's own sign-out
  addEventListener("beforeunload", () => { leftAt = Date.now(); });
  const check = async () => {
    const reply = document.hidden ? null : await fetch(address, { cache: "no-store" }).catch(() => null);
    if (reply?.status === 401 && Date.now() - leftAt > 20000) location.reload();
  };
  window.rsSignInWatch = setInterval(check, 3000);
  document.addEventListener("visibilitychange", check);
}
