<?xml version="1.0" encoding="EUC-KR"?>
<!DOCTYPE rss [<!ENTITY name "value">]>
<rss version=2.0 xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>Wire &name;</title><link>https://example.com/</link><language>en-us</language>
<item><title>R&D <b>up</b> 5% &#55357;&#56832;&nbsp;</title><link>/a?x=1&amp;amp;y=2</link><pubDate>03/04/2025</pubDate><description><![CDATA[<p>Text</p>]]></description><!-- note -->
<item><title><![CDATA[Open</title><guid isPermaLink="true">https://example.com/b</guid><dc:date>2025-03-04</dc:date><source url="x" url='y'>Other</source></item>
</channel></rss>
