// The search engines that Piggybank's log functions know, with the names that they give them.

const ENGINES = `
  abacho.com=Abacho; alice.it=Alice.it; alltheweb.com=AllTheWeb; altavista.com=Altavista;
  aolsearch.aol.com=AOL Search; as.starware.com=Starware; ask.com=Ask dot com;
  blogs.icerocket.com=IceRocket; blogsearch.google.com=Google Blogsearch;
  blueyonder.co.uk=Blueyonder; busca.orange.es=Orange ES; buscador.lycos.es=Lycos ES;
  buscador.terra.es=Terra ES; buscar.ozu.es=Ozu ES; categorico.it=Categorico IT; cuil.com=Cuil;
  excite.com=Excite; excite.it=Excite IT; fastweb.it=Fastweb IT; feedster.com=Feedster;
  godado.com=Godado; godado.it=Godado (IT); google.com=Google; gps.virgin.net=Virgin Search;
  hotbot.com=HotBot; ilmotore.com=ilMotore; ithaki.net=Ithaki; kataweb.it=Kataweb IT;
  libero.it=Libero IT; lycos.it=Lycos IT; mamma.com=Mamma; megasearching.net=Megasearching;
  mirago.co.uk=Mirago UK; netscape.com=Netscape; search.aol.co.uk=AOL UK;
  search.arabia.msn.com=MSN Arabia; search.bbc.co.uk=BBC Search; search.conduit.com=Conduit;
  search.icq.com=ICQ dot com; search.live.com=Live.com; search.lycos.co.uk=Lycos UK;
  search.lycos.com=Lycos; search.msn.co.uk=MSN UK; search.msn.com=MSN; bing.com=Bing;
  ssl.bing.com=Bing; cn.bing.com=Bing China; br.bing.com=Bing Brazil; it.bing.com=Bing Italy;
  be.bing.com=Bing Netherlands; uk.bing.com=Bing UK; hk.bing.com=Bing Hong Kong;
  nz.bing.com=Bing New Zeland; search.myway.com=MyWay; search.mywebsearch.com=My Web Search;
  search.ntlworld.com=NTLWorld; search.orange.co.uk=Orange Search;
  search.prodigy.msn.com=MSN Prodigy; search.sweetim.com=Sweetim;
  search.virginmedia.com=VirginMedia; search.yahoo.co.jp=Yahoo Japan; search.yahoo.com=Yahoo!;
  search.yahoo.jp=Yahoo! Japan; simpatico.ws=Simpatico IT; soso.com=Soso;
  suche.fireball.de=Fireball DE; suche.t-online.de=T-Online; suche.web.de=Suche DE;
  technorati.com=Technorati; tesco.net=Tesco Search; thespider.it=TheSpider IT;
  tiscali.co.uk=Tiscali UK; uk.altavista.com=Altavista UK; uk.ask.com=Ask UK;
  uk.search.yahoo.com=Yahoo! UK;`;

/** Where Piggybank's name for a country, or its spelling, isn't the standard one. */
const COUNTRIES = `
  ag=Antiqua and Barbuda; ba=Bosnia and Herzegovina; bn=Brunei Darussalam; cc=Cocos Islands;
  cd=Dem Rep of Congo; cg=Rep of Congo; ci=Cote dIvoire; cz=Czech Rep; dj=Djubouti;
  do=Dominican Rep; hk=Hong Kong; nz=New Zeland; ph=Philipines; sh=Saint Helena; st=Sao Tome;
  sv=El Savador; tp=East Timor; tr=Turkey; tt=Trinidad and Tobago; uk=UK; us=US;
  vi=US Virgin Islands;`;

const WITH_SEARCH_TERMS = `
  alltheweb.com altavista.com aolsearch.aol.com arianna.libero.it as.starware.com ask.com
  blogs.icerocket.com blueyonder.co.uk busca.orange.es buscador.lycos.es buscador.terra.es
  buscar.ozu.es categorico.it cerca.lycos.it cuil.com excite.it godado.com godado.it
  gps.virgin.net hotbot.com ilmotore.com it.altavista.com ithaki.net libero.it lycos.es lycos.it
  mamma.com megasearching.net mirago.co.uk netscape.com ozu.es ricerca.alice.it search.aol.co.uk
  search.bbc.co.uk search.conduit.com search.icq.com search.live.com search.lycos.co.uk
  search.lycos.com search.msn.co.uk search.msn.com search.myway.com search.mywebsearch.com
  search.ntlworld.com search.orange.co.uk search.sweetim.com search.virginmedia.com simpatico.ws
  soso.com suche.fireball.de suche.web.de terra.es tesco.net thespider.it tiscali.co.uk
  uk.altavista.com uk.ask.com`;

function table(entries: string): Map<string, string> {
  return new Map(Array.from(entries.matchAll(/(\S+)=(.*?);/g), ([, key, name]) => [key, name]));
}

let engines: ReadonlyMap<string, string> | undefined;
let countries: Map<string, string> | undefined;
let withSearchTerms: ReadonlySet<string> | undefined;

function countryName(code: string): string {
  countries ??= table(COUNTRIES);
  let name = countries.get(code);
  if (name === undefined) {
    name = new Intl.DisplayNames("en", { type: "region" }).of(code.toUpperCase()) ?? code;
    countries.set(code, name);
  }
  return name;
}

export function engineName(host: string): string | undefined {
  const google = /^google\.(?:(biz|info|jobs|mobi|net)|(?:com?\.|off\.)?([a-z]{2}))$/.exec(host);
  if (google) return google[1] ? `Google dot ${google[1]}` : `Google ${countryName(google[2])}`;
  return (engines ??= table(ENGINES)).get(host);
}

export function hasSearchTerms(host: string): boolean {
  withSearchTerms ??= new Set(WITH_SEARCH_TERMS.trim().split(/\s+/));
  return withSearchTerms.has(host) || /google\.co|search\.yahoo/.test(host);
}
