/* language_table.h - rows for language.c: {code, other names, script, function words, letters of its own}.
 * English comes first. A word belongs in every language that uses it often, or it misleads. */
/* clang-format off */
{"en", "eng english", LATIN,
 "the of and to in a is for on with as at by from that this it its are was were be been has have had will would not but "
 "or an after over says said new how why what who amid into about than more up out he she they his her their we you i s "
 "can could no do may us against", ""},
{"es", "spa spanish", LATIN,
 "el la los las de del y en un una que por para con se su sus al es no a lo como más pero sobre tras este esta ha han "
 "fue son entre sin desde hasta ante contra qué cómo o ya le según años", "ñáíóúé"},
{"fr", "fra fre french", LATIN,
 "le la les de des du et en un une que qui pour dans sur au aux est pas par avec ce cette ces son sa ses se ne il elle "
 "ils plus à a l d qu s n ont sont été après contre mais ou où selon face entre on", "éèêàçùûîôœ"},
{"de", "deu ger german", LATIN,
 "der die das und in den von zu mit ist im für auf des dem nicht ein eine einen einem einer sich auch es an als nach bei "
 "aus wie um am über vor zum zur wird werden hat haben sind war gegen mehr will was so sie er soll neue", "äöüß"},
{"pt", "por portuguese", LATIN,
 "o a os as de do da dos das e em no na nos nas um uma que para por com se não é ao à mais como mas foi são sobre após "
 "pelo pela seu sua diz entre contra", "ãõçáâêéíóú"},
{"it", "ita italian", LATIN,
 "il lo la i gli le di del della dei delle degli e è in un una che per con non si a al alla da dal nel nella sul sulla "
 "più come ma sono ha dopo anche tra l dell contro su", "àèìòù"},
{"nl", "nld dut dutch", LATIN,
 "de het een en van in is op te dat die voor met niet zijn aan er om ook als bij naar uit door over na wordt worden "
 "heeft meer maar nog tegen was", ""},
{"sv", "swe swedish", LATIN,
 "och i att det som en ett på är av för med till den har de inte om från efter men var kan ska mot nya", "åäö"},
{"da", "dan danish", LATIN,
 "og i at det som en et på er af for med til den har de ikke om fra efter men var kan skal mod nye blev", "åæø"},
{"no", "nor nob nb nn norwegian", LATIN,
 "og i å at det som en et på er av for med til den har de ikke om fra etter men var kan skal mot nye ble", "åæø"},
{"fi", "fin finnish", LATIN, "ja on ei että oli ovat mutta myös kun tai hän se joka mukaan nyt jälkeen uusi voi", "äö"},
{"pl", "pol polish", LATIN, "i w na z do nie się że o jest to po od za dla przez jak ale czy już będzie są a", "ąęłńśźżćó"},
{"cs", "ces cze czech", LATIN, "a v na se je že s z o do to pro ve k za po od by ale jako jsou byl podle", "ěřůčšžýáí"},
{"ro", "ron rum romanian", LATIN, "și şi în de la cu pe un o a că din pentru este nu se care mai au fost după al", "ășțşţîâ"},
{"hu", "hun hungarian", LATIN, "a az és hogy nem is egy meg van volt már csak de szerint után miatt új még", "őűáéöü"},
{"tr", "tur turkish", LATIN, "ve bir bu için ile da de olarak daha çok en sonra yeni oldu gibi ama mi karşı", "ğışçöü"},
{"id", "ind indonesian", LATIN,
 "dan yang di ke dari untuk dengan ini itu pada tidak akan dalam ada oleh juga sudah bisa karena setelah jadi", ""},
{"vi", "vie vietnamese", LATIN, "và của là có trong được cho không với các một những người này đã về tại",
 "ăđơưạảấầậắếềểệịọốồộớờởợụủứừửữự"},
{"ru", "rus russian", CYRILLIC, "и в на не с что по как из за о от для это к у до был после об", "ыэёя"},
{"uk", "ukr ukrainian", CYRILLIC, "і в на не з що по як із за про від для це у та до після й", "іїєґя"},
{"bg", "bul bulgarian", CYRILLIC, "и в на не с че по за от да се е са ще до като след във със", "ъя"},
{"sr", "srp serbian", CYRILLIC, "и у на не са да се је су за од о што као ће", "ђћџљњј"},
{"ar", "ara arabic", ARABIC, "في من على إلى عن أن مع التي الذي بعد هذا", "ةيكى"},
{"fa", "fas per persian farsi", ARABIC, "در به از که را با این است برای شد", "پچژگکی"},
{"ur", "urd urdu", ARABIC, "کے کی میں سے کا نے کو ہے اور پر", "ٹڈڑںےہھکی"},
{"zh", "zho chi cmn cn chinese", HAN, "", ""},
{"ja", "jpn jp japanese", KANA, "", ""},
{"ko", "kor kr korean", HANGUL, "", ""},
{"he", "heb iw hebrew", HEBREW, "", ""},
{"el", "ell gre greek", GREEK, "", ""},
{"hi", "hin hindi", DEVANAGARI, "", ""},
{"bn", "ben bengali", BENGALI, "", ""},
{"ta", "tam tamil", TAMIL, "", ""},
{"th", "tha thai", THAI, "", ""},
{"ka", "kat geo georgian", GEORGIAN, "", ""},
{"hy", "hye arm armenian", ARMENIAN, "", ""},
    /* clang-format on */
