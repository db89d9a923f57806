export const brand = document.querySelector<HTMLMetaElement>('meta[name=application-name]')?.content ?? '';

const logo = document.querySelector<HTMLLinkElement>('link[rel=icon][href$=logo]')?.href;

export const Wordmark = () => (
  <span class="wordmark">
    {logo ? <img src={logo} alt="" /> : <span aria-hidden="true">{brand.charAt(0).toUpperCase()}</span>}
    {brand}
  </span>
);
