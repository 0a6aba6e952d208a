// Asks Mono what each extern gives. `tests/vm_dotnet.rs` runs this and reads its output.
//
//     mono Probe.exe CASES < signatures
//
// Each signature is followed by up to CASES lines of tab-separated fields: the arguments, `=>`,
// and then either `!Exception` or `POSITION:value` for the result and each argument that changed.
using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Linq.Expressions;
using System.Reflection;
using System.Text;

static class Probe
{
    const BindingFlags Members = BindingFlags.Public | BindingFlags.Static | BindingFlags.Instance;

    static readonly Dictionary<string, ExpressionType> Operators = new Dictionary<string, ExpressionType> {
        { "Addition", ExpressionType.Add }, { "Subtraction", ExpressionType.Subtract },
        { "Multiplication", ExpressionType.Multiply }, { "Division", ExpressionType.Divide },
        { "Remainder", ExpressionType.Modulo }, { "LeftShift", ExpressionType.LeftShift },
        { "RightShift", ExpressionType.RightShift }, { "LogicalAnd", ExpressionType.And },
        { "LogicalOr", ExpressionType.Or }, { "LogicalXor", ExpressionType.ExclusiveOr },
        { "ConditionalAnd", ExpressionType.AndAlso }, { "ConditionalOr", ExpressionType.OrElse },
        { "ConditionalXor", ExpressionType.ExclusiveOr }, { "Equality", ExpressionType.Equal },
        { "Inequality", ExpressionType.NotEqual }, { "LessThan", ExpressionType.LessThan },
        { "LessThanOrEqual", ExpressionType.LessThanOrEqual }, { "GreaterThan", ExpressionType.GreaterThan },
        { "GreaterThanOrEqual", ExpressionType.GreaterThanOrEqual },
        { "UnaryMinus", ExpressionType.Negate }, { "UnaryNegation", ExpressionType.Not },
    };

    class Target
    {
        public Type[] Types;
        public string[] Names;
        public Func<object[], object> Invoke;
    }

    static void Main(string[] options)
    {
        CultureInfo.CurrentCulture = CultureInfo.InvariantCulture;
        var types = typeof(int).Assembly.GetExportedTypes().Where(type => !type.IsGenericTypeDefinition)
            .Concat(new[] { typeof(int[]), typeof(string[]), typeof(object[]), typeof(float[]) })
            .GroupBy(Literals.UdonName).ToDictionary(group => group.Key, group => group.First());
        for (string signature; (signature = Console.ReadLine()) != null;)
        {
            var parts = signature.Split(new[] { ".__" }, StringSplitOptions.None);
            var target = types.ContainsKey(parts[0]) ? Find(types[parts[0]], parts[1], types) : null;
            // Debian's Mono hashes strings otherwise than Unity's does.
            if (target == null || parts[0] == "SystemRandom" || signature.Contains("String.__GetHashCode") || signature.Contains("Object.__GetHashCode")) continue;
            Console.WriteLine(signature);
            var samples = new Samples(signature);
            var cases = Enumerable.Range(0, 8 * int.Parse(options[0])).Select(_ => Run(target, samples, signature))
                .Where(line => !IsMonoQuirk(signature, line));
            // Failures are easy to hit by chance, so they get only a third of the lines.
            int failures = 0, most = int.Parse(options[0]);
            foreach (var line in cases.Distinct().Where(line => !line.Contains("=>\t!") || failures++ < most / 3).Take(most))
                Console.WriteLine(line);
        }
    }

    // Overloads that Mono lacks, or whose checks of null and empty input differ from their siblings'.
    static bool IsMonoQuirk(string signature, string line) =>
        line.EndsWith("!NotImplementedException")
        || (signature.Contains("ToBase64CharArray") && line.Split('\t')[3] == "0")
        || (signature.Contains("ToSByte__SystemString_") && line.Contains("null"))
        || (signature.Contains("Compare__SystemString_SystemInt32") && line.Contains("null"));

    static string Run(Target target, Samples samples, string signature)
    {
        var arguments = target.Types.Zip(target.Names, samples.Next).ToArray();
        var before = arguments.Select(Literals.Spell).ToList();
        var fields = new List<string>(before) { "=>" };
        try
        {
            var result = target.Invoke(arguments);
            for (int at = 0; at < arguments.Length; at++)
                if (Literals.Spell(arguments[at]) != before[at]) fields.Add(at + ":" + Literals.Spell(arguments[at]));
            if (!signature.EndsWith("__SystemVoid")) fields.Add(arguments.Length + ":" + Literals.Spell(result));
        }
        catch (Exception failure)
        {
            fields.Add("!" + (failure is TargetInvocationException ? failure.InnerException : failure).GetType().Name);
        }
        return "\t" + string.Join("\t", fields);
    }

    static Target Find(Type owner, string member, Dictionary<string, Type> types)
    {
        foreach (var method in owner.GetMethods(Members).Cast<MethodBase>().Concat(owner.GetConstructors()))
            if (!method.ContainsGenericParameters && Spell(owner, method) == member) return Bind(owner, method);
        var parts = member.Split(new[] { "__" }, StringSplitOptions.None);
        var field = parts[0].StartsWith("get_") ? owner.GetField(parts[0].Substring(4)) : null;
        if (field != null) return new Target { Types = new Type[0], Names = new string[0], Invoke = _ => field.GetValue(null) };
        if (!parts[0].StartsWith("op_")) return null;
        return Operator(Operators[parts[0].Substring(3)], parts[1].Split('_').Select(name => types[name]).ToArray(), types[parts[2]]);
    }

    static string Spell(Type owner, MethodBase method)
    {
        var parameters = string.Join("_", method.GetParameters().Select(parameter => Literals.UdonName(parameter.ParameterType)));
        if (method.IsConstructor) return "ctor__" + parameters + "__" + Literals.UdonName(owner);
        return method.Name + (parameters == "" ? "" : "__" + parameters) + "__" + Literals.UdonName(((MethodInfo)method).ReturnType);
    }

    static Target Bind(Type owner, MethodBase method)
    {
        int instances = method.IsStatic || method.IsConstructor ? 0 : 1;
        return new Target {
            Types = Enumerable.Repeat(owner, instances).Concat(method.GetParameters().Select(parameter => parameter.ParameterType)).ToArray(),
            Names = Enumerable.Repeat("this", instances).Concat(method.GetParameters().Select(parameter => parameter.Name ?? "index")).ToArray(),
            Invoke = arguments => {
                var rest = arguments.Skip(instances).ToArray();
                if (method.IsConstructor) return ((ConstructorInfo)method).Invoke(rest);
                var result = method.Invoke(instances == 1 ? arguments[0] : null, rest);
                rest.CopyTo(arguments, instances);
                return result;
            },
        };
    }

    // The operators of primitives are no methods, so they are compiled, with C#'s promotions.
    static Target Operator(ExpressionType kind, Type[] types, Type result)
    {
        var parameters = types.Select(type => Expression.Parameter(type)).ToArray();
        Func<Type, Type> promoted = type => Type.GetTypeCode(type) >= TypeCode.Char && Type.GetTypeCode(type) < TypeCode.Int32 ? typeof(int) : type;
        var operands = parameters.Select(parameter => Expression.Convert(parameter, types.Length == 1 ? result : promoted(parameter.Type))).ToArray();
        var concat = types[0] == typeof(string) ? typeof(string).GetMethod("Concat", types) : null;
        var body = types.Length == 1 ? (Expression)Expression.MakeUnary(kind, operands[0], result)
            : Expression.MakeBinary(kind, operands[0], operands[1], false, concat);
        return new Target { Types = types, Names = new[] { "left", "right" }, Invoke = Expression.Lambda(body, parameters).Compile().DynamicInvoke };
    }
}

// Arguments for one extern, drawn from its own seed so that other externs' lines don't change.
class Samples
{
    static readonly long[] Integers = {
        0, 1, -1, 2, 3, 5, 7, -7, 10, 33, 65, 100, 127, 128, -128, 255, 256, 1234, -1234, 32767, 65535, 1234567,
        int.MaxValue, int.MinValue, uint.MaxValue, 9007199254740993, long.MaxValue, long.MinValue,
    };
    static readonly double[] Fractions = {
        0, -0.0, 1, -1, 0.5, -0.5, 1.5, 2.5, -2.5, 0.1, 0.1 + 0.2, 1 / 3.0, 2.675, 0.125, 1.005, -0.001, 0.0001, 0.00001234, 10, 99.995,
        255.5, 1234.5678, 1234568.5, 9999999, 16777216, 2147483647.5, -2147483648.5, 123456789012345, 1e15, 1e21, 1e-40, 3e38, 1e300,
        double.NaN, double.PositiveInfinity, double.NegativeInfinity,
    };
    static readonly decimal[] Decimals = { 0, 1, -1, 1.50m, 2.5m, -2.5m, 0.1m, 3, 255.9m, 0.00001m, 1234.5678m, 100, decimal.MaxValue };
    static readonly string[] Words = {
        "", "a", "A", "b", "ab", "l", "lo", ",", ", ", " ", "abc", "ABC", "aBd", "a-b", "a_1", "Hello, World", "hello, world",
        "  padded\t", "a,b,,c,", ",,a, b", "banana", "an", "Item 10", "Item 9", "\u00c9t\u00e9", "\u00e9t\u00e9", null,
    };
    static readonly string[] OddWords = { "a\ud83d\ude00b", "\ud83d", "\u65e5\u672c", "Stra\u00dfe", "e\u0301", "\u0663\u00a0" };
    static readonly string[] Numerals = {
        "0", "-0", "1", "7", "-1", "+5", " 42 ", "101", "127", "128", "255", "-129", "65536", "2147483648", "-9223372036854775808", "18446744073709551616",
        "1.5", "1.0", "2.50", ".5", "5.", "1,234", "1e2", "1E-3", "1e39", "1e", "(5)", "5-", "- 5", "ff", "0x1F", "FFFFFFFF", "NaN", "-Infinity", "",
        "0.1234567890123456789012345678901", "12a", "true", " False ", "x", null,
    };
    static readonly string[] Formats = {
        "", "G", "g3", "G9", "G17", "R", "D", "D3", "X", "x4", "F", "F0", "F1", "F2", "F10", "N", "N0", "P", "P1", "C", "E", "e2", "E16", "Z",
        "0", "00", "000", "0.0", "0.00", "0.##", "#", "#.##", "#,##0", "#,##0.00", "0,", "0,,.0", "0%", "0.0e+0", "00.0E00", "+0;-0;zero", "0.0;(0.0)",
        "0;;'none'", "\\#0 'a;b'", "00:00", ".00", "0.0.0", "#0#.#0#", "text", null,
    };
    static readonly string[] Templates = {
        "{0}", "{0} {1}", "{1}{0}{2}", "{0:F2}", "{0:D3}|{0:X}", "[{0,6}]", "[{0,-6}]", "{0,8:0.0}", "{{{0}}}", "{0:0}}}", "{0 , 3 }", "plain", "{", "}", "{a}", "{0", null,
    };
    static readonly string[] TimeFormats = {
        "", "c", "d", "D", "f", "F", "g", "G", "m", "o", "r", "s", "t", "T", "u", "y", "q", "%h", "yyyy/MM/dd HH:mm:ss", "yy-M-d h:m:s tt", "ddd dddd MMM MMMM",
        "HH:mm:ss.fff", "ss.FFF", "mm:ss", "hh\\:mm\\:ss", "m\\:ss\\.ff", "d'd 'hh", "dd\\.FFF", "yyyy'y' K", null,
    };
    static readonly string[] Times = { "2024-02-29", "2023-02-29", "2024-12-31T23:59:58", "2024/01/02 03:04", "01/02/2024 03:04:05", "1:02", "-1.02:03:04.5", "", null };
    static readonly string[] Base64 = { "", "YQ==", "YWI=", "YWJj", "YW Jj\n", "YR==", "YQ", "Y*==", null };
    static readonly Type[] Types = { typeof(int), typeof(string), typeof(object), typeof(int[]), typeof(object[]), typeof(string[]), typeof(decimal), typeof(StringBuilder), typeof(DayOfWeek) };
    const string Characters = "aAbzZlo09, \t\n_+$(\u00e9\u00c9\u00df\u00a7\u00b5\u00ff\u0416\u0663\u65e5\u2028\ud83d\ude00";

    readonly string signature;
    readonly Random random;

    public Samples(string signature)
    {
        this.signature = signature;
        random = new Random(signature.Aggregate(17, (seed, next) => seed * 31 + next));
    }

    T Pick<T>(params T[] choices) => choices[random.Next(choices.Length)];

    bool Has(params string[] parts) => parts.Any(signature.Contains);

    public object Next(Type type, string name)
    {
        object value;
        do value = Any(type.IsByRef ? type.GetElementType() : type, name); while (value == null && name == "this");
        return value;
    }

    object Any(Type type, string name)
    {
        if (type == typeof(string)) return Text(name);
        if (type == typeof(bool)) return Pick(true, false);
        if (type == typeof(char)) return Characters[random.Next(Has("SystemChar.") ? Characters.Length : 11)];
        if (type == typeof(float)) return (float)Fraction();
        if (type == typeof(double)) return Fraction();
        if (type == typeof(decimal)) return Pick(Decimals);
        if (type == typeof(NumberStyles)) return Pick(NumberStyles.Any, NumberStyles.Float, NumberStyles.HexNumber, NumberStyles.Integer, NumberStyles.None, NumberStyles.Number);
        if (type.IsEnum) return Pick(Enum.GetValues(type).Cast<object>().ToArray());
        if (type.IsPrimitive) return Integer(type, name);
        if (type == typeof(DateTime)) return new DateTime(Pick(0, 630822816000000000, 638448479999999999, 638713296051230000, 3155378975999999999), Pick(DateTimeKind.Unspecified, DateTimeKind.Utc));
        if (type == typeof(TimeSpan)) return new TimeSpan(Pick(0, 1, -15000000, 599990000, 37230040000, -937840050000, long.MaxValue));
        if (type == typeof(Type)) return Pick(Types);
        if (type == typeof(StringBuilder)) return new StringBuilder(Pick(Words));
        if (type == typeof(Encoding)) return Pick(Encoding.UTF8, Encoding.ASCII, Encoding.Unicode, Encoding.BigEndianUnicode, Encoding.UTF32);
        if (type == typeof(IFormatProvider) || type == typeof(CultureInfo)) return CultureInfo.InvariantCulture;
        if (type == typeof(Array)) return Any(Pick(typeof(int[]), typeof(int[]), typeof(int[]), typeof(byte[]), typeof(long[]), typeof(string[]), typeof(object[])), name);
        if (type.IsArray) return Elements(type.GetElementType(), name);
        return Any(Pick(typeof(int), typeof(int), typeof(int), typeof(string), typeof(string), typeof(float), typeof(double), typeof(bool), typeof(char), typeof(byte), typeof(long)), "element");
    }

    Array Elements(Type element, string name)
    {
        int length = name == "indices" || name == "lengths" ? 1 : Has("BitConverter") ? 10 : random.Next(8);
        var array = Array.CreateInstance(element, length);
        for (int at = 0; at < length; at++) array.SetValue(Any(element, element == typeof(byte) ? "value" : "element"), at);
        return array;
    }

    double Fraction() => random.Next(4) > 0 ? Pick(Fractions) : (random.NextDouble() - 0.3) * Math.Pow(10, random.Next(-6, 10));

    object Integer(Type type, string name)
    {
        bool isIndex = (name != "value" || Has("set_Length")) && (!Has("op_", "Math", "Decimal", "Utf32") || name == "digits" || name == "decimals" || name == "index") && name != "this";
        if (name == "year") return Pick(1, 2000, 2023, 2024, 9999, 0);
        long number = name.EndsWith("Base") ? Pick(2, 8, 10, 16, 16, 3) : isIndex ? Pick(0, 0, 0, 1, 1, 1, 2, 2, 3, 4, 6, 12, -1) : Pick(Integers);
        var truncated = Array.CreateInstance(type, 1);
        Buffer.BlockCopy(new[] { number }, 0, truncated, 0, Buffer.ByteLength(truncated));
        return truncated.GetValue(0);
    }

    string Text(string name)
    {
        if (Has("DateTime.", "TimeSpan.")) return Pick(name == "format" ? TimeFormats : Times);
        if (name == "format") return Pick(Has("Format__") ? Templates : Formats);
        if (Has("FromBase64")) return Pick(Base64);
        if (Has("Parse", "SystemConvert.")) return Pick(Numerals);
        // The VM follows the invariant culture's collation only for Latin text.
        bool takesAnyText = Has("SystemChar.", "Encoding", "Upper", "Lower", "Trim", "Length", "Ordinal", "Substring");
        return Pick(takesAnyText && random.Next(3) == 0 ? OddWords : Words);
    }
}

// Values as literals of the assembly language, each with its type.
static class Literals
{
    public static string UdonName(Type type) => type.FullName?.Replace(".", "").Replace("[]", "Array").Replace("&", "Ref") ?? "T";

    public static string Spell(object value)
    {
        if (value is StringBuilder) return "builder " + Bare(value.ToString());
        if (value is Encoding) return "encoding " + ((Encoding)value).WebName;
        if (value is CultureInfo) return "culture";
        if (value != null && value.GetType() == typeof(object)) return "object";
        bool tellsItsType = value == null || value is string || value is int || value is bool || value is char || value is Type;
        return (tellsItsType ? "" : "%" + UdonName(value.GetType()) + " ") + Bare(value);
    }

    static string Bare(object value)
    {
        if (value == null) return "null";
        if (value is bool) return (bool)value ? "true" : "false";
        if (value is string) return "e\"" + string.Concat(((string)value).Select(Escaped)) + "\"";
        if (value is char) return "'" + Escaped((char)value) + "'";
        if (value is Type) return "typeof(%" + UdonName((Type)value == typeof(int).GetType() ? typeof(Type) : (Type)value) + ")";
        if (value is Enum) return ((Enum)value).ToString("D");
        if (value is DateTime) return "(" + (((DateTime)value).Ticks | (long)((DateTime)value).Kind << 62) + ")";
        if (value is TimeSpan) return "(" + ((TimeSpan)value).Ticks + ")";
        if (value is Array) return "{" + string.Join(",", ((Array)value).Cast<object>().Select(item => value.GetType() == typeof(object[]) ? Spell(item) : Bare(item))) + "}";
        if (!(value is float || value is double)) return value.ToString();
        if (1 / Convert.ToDouble(value) == double.NegativeInfinity && Convert.ToDouble(value) == 0) return "-0.0";
        var digits = ((IFormattable)value).ToString("R", null);
        // Mono's "R" doesn't always read back, in a correct parser.
        if (value is double && digits.Length > 12) digits = ((double)value).ToString("G17");
        return digits.Replace("E+", "e").Replace("E", "e");
    }

    static string Escaped(char unit) => unit < ' ' || unit > '~' || "\"'\\".Contains(unit) ? "\\u" + ((int)unit).ToString("X4") : unit.ToString();
}
