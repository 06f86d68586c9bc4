//! The names that the two formats reserve.

use crate::story::read::Written;
use crate::story::script::Dialect;

/// Harlowe's macros that change only looks and sounds, in small letters and without hyphens.
const HARLOWE_LOOKS: &str = "print textcolour textcolor colour color textstyle textsize size font \
    align background bg css box floatbox border b4r bordercolour bordercolor b4rcolour b4rcolor \
    bordersize b4rsize cornerradius opacity textrotate textrotatex textrotatey textrotatez \
    textindent transition t8n transitiontime t8ntime transitiondelay t8ndelay transitiondepart \
    t8ndepart transitionarrive t8narrive transitionskip t8nskip hoverstyle linkstyle linestyle \
    charstyle enchant enchantin change collapse button animate alert meter scroll nobr stop show \
    append prepend verbatimprint v6mprint upperfirst lowerfirst uppercase lowercase \
    str string text plural joined either random nth cond savegame openurl track masteraudio \
    forgetundos debug linkfullscreen iconfullscreen icon rgb rgba hsl hsla gradient";

/// The same for SugarCube, with the containers whose content is played as it stands.
const SUGARCUBE_LOOKS: &str = "print = - nobr silently silent capture done type next stop \
    append prepend addclass removeclass toggleclass audio cacheaudio createaudiogroup \
    createplaylist track masteraudio playlist removeaudiogroup removeplaylist waitforaudio do";

const SUGARCUBE_SPECIAL: &str = "StoryInit PassageReady PassageHeader PassageFooter PassageDone \
    StoryCaption StoryMenu StoryBanner StorySubtitle StoryAuthor StoryDisplayTitle StoryShare";

const DATA: &str = "StoryTitle StoryData StorySettings StoryIncludes StoryInterface";
const DATA_TAGS: &str = "widget script stylesheet Twine.image Twine.audio Twine.video Twine.vtt \
    Twine.private annotation";

fn lists(list: &str, name: &str) -> bool {
    list.split(' ').any(|word| word == name)
}

pub fn is_cosmetic(name: &str, dialect: Dialect) -> bool {
    match dialect {
        Dialect::Harlowe => lists(HARLOWE_LOOKS, name),
        Dialect::SugarCube => lists(SUGARCUBE_LOOKS, name),
    }
}

/// Whether its text is never shown as a passage.
pub fn is_data(passage: &Written) -> bool {
    lists(DATA, &passage.name) || DATA_TAGS.split(' ').any(|tag| passage.has_tag(tag))
}

pub fn is_special(passage: &Written, dialect: Dialect) -> bool {
    let has_role = match dialect {
        Dialect::Harlowe => ["startup", "header", "footer"]
            .iter()
            .any(|tag| passage.has_tag(tag) || passage.has_tag(&format!("debug-{tag}"))),
        Dialect::SugarCube => {
            lists(SUGARCUBE_SPECIAL, &passage.name)
                || passage.has_tag("init")
                || passage.name.starts_with("<<")
        }
    };
    has_role || is_data(passage)
}
