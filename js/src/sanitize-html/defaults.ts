import type { IDefaults } from "./options.js";

const words = (list: string) => list.trim().split(/\s+/);

/** The values of sanitize-html 2.18, without the event handlers in its `nonBooleanAttributes`. */
export const DEFAULTS: IDefaults = {
  allowedTags: words(`
    a abbr address article aside b bdi bdo blockquote br caption cite code col colgroup data dd dfn div dl dt em
    figcaption figure footer h1 h2 h3 h4 h5 h6 header hgroup hr i kbd li main mark menu nav ol p pre q rb rp rt rtc
    ruby s samp section small span strong sub sup table tbody td tfoot th thead time tr u ul var wbr`),
  allowedAttributes: { a: words("href name target"), img: words("alt height loading src srcset title width") },
  allowedEmptyAttributes: ["alt"],
  nonBooleanAttributes: words(`
    abbr accept accept-charset accesskey action allow alt as autocapitalize autocomplete blocking charset cite class
    color cols colspan content contenteditable coords crossorigin data datetime decoding dir dirname download
    draggable enctype enterkeyhint fetchpriority for form formaction formenctype formmethod formtarget headers height
    hidden high href hreflang http-equiv id imagesizes imagesrcset inputmode integrity is itemid itemprop itemref
    itemtype kind label lang list loading low max maxlength media method min minlength name nonce optimum pattern ping
    placeholder popover popovertarget popovertargetaction poster preload referrerpolicy rel rows rowspan sandbox scope
    shape size sizes slot span spellcheck src srcdoc srclang srcset start step style tabindex target title translate
    type usemap value width wrap`),
  allowedSchemes: words("ftp http https mailto tel"),
  allowedSchemesByTag: {},
  allowedSchemesAppliedToAttributes: words(`
    action archive background cite classid codebase data dynsrc formaction href itemid longdesc lowsrc manifest ping
    poster profile src usemap xlink:href`),
  allowProtocolRelative: true,
  disallowedTagsMode: "discard",
  enforceHtmlBoundary: false,
  parseStyleAttributes: true,
  preserveEscapedAttributes: false,
  selfClosing: words("area base basefont br col hr img input link meta"),
};

/** They are not among the defaults that callers see. */
export const NON_TEXT_TAGS = words("option script style textarea xmp");
