class Swapped {
    static String inner() {
        return "version one";
    }

    static String text() {
        String text = inner();
        return text;
    }
}
