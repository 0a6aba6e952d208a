// Takes a program source through what the editor does to one, and prints what it keeps.

using System;
using System.Reflection;
using Udonasm;
using VRC.SDK3.UdonNetworkCalling;
using VRC.Udon.Common.Interfaces;
using VRC.Udon.Editor.ProgramSources;

internal class Program : IUdonProgram, IUdonHeap, IUdonSymbolTable
{
    private static readonly string[] Symbols = { "speed", "target", "stops" };
    private static readonly Type[] Types = { typeof(int), typeof(VRC.Udon.UdonBehaviour), typeof(int[]) };
    private readonly object[] values;

    private Program(int speed)
    {
        values = new[] { speed, new object(), new[] { 1, 2 } };
    }

    public IUdonHeap Heap => this;
    public IUdonSymbolTable SymbolTable => this;
    public object GetHeapVariable(uint address) => values[address];
    public bool HasAddressForSymbol(string symbol) => Array.IndexOf(Symbols, symbol) >= 0;
    public uint GetAddressFromSymbol(string symbol) => (uint)Array.IndexOf(Symbols, symbol);
    public Type GetSymbolType(string symbol) => Types[GetAddressFromSymbol(symbol)];

    private static string Kept(UdonProgramAsset source)
    {
        UnityEngine.Resources.Loaded.Add(source);
        var asset = source.SerializedProgramAsset;
        var rows = new NetworkCallingEntrypointMetadata[1];
        asset.StoreProgram(new Program(1), rows);
        bool values = Equals(source.Inspect("speed"), 1) && source.Inspect("target") == null
            && source.Inspect("gone") == null && source.Inspect("stops") != source.Inspect("stops");

        var rebuilt = new Program(2);
        asset.StoreProgram(rebuilt, rows);
        source.RefreshProgram();
        bool program = asset.RetrieveProgram() == rebuilt, metadata = asset.GetNetworkCallingMetadata() == rows;

        asset.StoreProgram(new Program(3), rows);
        typeof(UdonasmReimport).GetMethod("OnPostprocessAllAssets", BindingFlags.NonPublic | BindingFlags.Static)
            .Invoke(null, new object[4]);
        bool reimport = Equals(source.Inspect("speed"), 3);
        return string.Join(" ", values, metadata, program, reimport, source.HasDrawnInteraction);
    }

    private static void Main()
    {
        Console.WriteLine("plain: " + Kept(new UdonProgramAsset()));
        Console.WriteLine("ours: " + Kept(new UdonasmProgramAsset()));

        var empty = new UdonasmProgramAsset();
        empty.RefreshProgram();
        empty.Inspect("speed");
        UnityEngine.Debug.Shown.ForEach(text => Console.WriteLine(text.Split(',')[0]));
    }
}
