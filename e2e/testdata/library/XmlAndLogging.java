// XML parsing, XPath and XSLT (which generates old-format classes), and logging with caller inference.
import static lib.Check.*;

import java.io.*;
import java.util.logging.*;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.transform.TransformerFactory;
import javax.xml.transform.stream.*;
import javax.xml.xpath.XPathFactory;
import org.xml.sax.InputSource;

public class XmlAndLogging {
    static final String MENU = "<menu><cup ml='90'>lungo</cup><cup ml='25'>caff&#232;</cup></menu>", SHEET = """
        <x:stylesheet version='1.0' xmlns:x='http://www.w3.org/1999/XSL/Transform'><x:output method='text'/>
        <x:template match='/'><x:for-each select='//cup'><x:sort select='@ml' data-type='number'/>
        <x:value-of select='concat(., "=", @ml * 2, ";")'/></x:for-each></x:template></x:stylesheet>""";

    public static void main(String[] args) throws Exception {
        var builder = DocumentBuilderFactory.newInstance().newDocumentBuilder();
        show("xpath", XPathFactory.newInstance().newXPath().evaluate("sum(//@ml)", builder.parse(new InputSource(new StringReader(MENU)))));
        thrown("malformed", () -> builder.parse(new InputSource(new StringReader("<a><b></a>"))));
        StringWriter text = new StringWriter();
        TransformerFactory.newInstance().newTransformer(new StreamSource(new StringReader(SHEET))).transform(new StreamSource(new StringReader(MENU)), new StreamResult(text));
        show("xslt", text);
        System.setProperty("java.util.logging.SimpleFormatter.format", "%4$s %3$s [%2$s] %5$s%6$s%n");
        Logger logger = Logger.getLogger("cafe.bar");
        Handler handler = new StreamHandler(System.out, new SimpleFormatter());
        logger.setUseParentHandlers(false);
        logger.addHandler(handler);
        logger.fine("filtered out");
        logger.log(Level.WARNING, "{0} cups", 1200);
        System.getLogger("cafe.bar").log(System.Logger.Level.ERROR, "spilt", new IOException("hot"));
        java.lang.ref.Reference.reachabilityFence(logger); // the log manager holds it only weakly
        handler.flush();
    }
}
